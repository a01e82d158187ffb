/** Puts the compiler and the ABI library between a draft and Python, where it needs them. */

import { effect } from "@preact/signals";
import type { Problem } from "../../engine/protocol";
import type { Draft } from "../../engine/scenario";
import { showError } from "../../workspace/banner";
import { type Compiled, decoders, draft, onOpen, run, setCompiler } from "../../workspace/store";
import { abi, type DraftCall, fetched, isDeployment, loadAbi } from "./state";

/** What the draft's bytes were compiled from, and the parts that its calls were encoded from. */
let compiledFrom: string | undefined;
let encodedFrom: unknown[] | undefined;
let warnings: Problem[] = [];

export function startContracts(): void {
  setCompiler(prepare);
  onOpen(() => {
    compiledFrom = encodedFrom = undefined;
    warnings = [];
  });
  effect(() => {
    const scenario = run.scenario.value;
    if (abi.value) decoders.value = scenario ? abi.value.decodersFor(scenario) : {};
    else if (scenario?.artifacts.length || scenario?.calls.some(isEncodedOrDeployed)) {
      loadAbi().catch(showError);
    }
  });
}

const isEncodedOrDeployed = (call: DraftCall) => call.form || isDeployment(call);

/** A file that is written by hand may give a form alone, and its data is then read as empty. */
const isUnencoded = (call: DraftCall) =>
  call.data === undefined || (call.data === "0x" && (isDeployment(call) || call.form?.signature));

function compilerInputs({ program, fork }: Draft): string {
  const { language, source, compiler } = program ?? {};
  return JSON.stringify([language, source, fork, compiler?.optimize, compiler?.viaIr]);
}

function encoderInputs({ calls, artifacts, accounts, program }: Draft): unknown[] {
  return [calls, artifacts, accounts, program];
}

/**
 * A draft that is opened with its bytes runs by them, whatever a newer compiler would make of its
 * source. New bytes are written back into the draft, so that a saved one opens in the same way.
 */
async function prepare(typed: Draft): Promise<Compiled> {
  let next = typed;
  const isCurrent = () => draft.peek() === next;
  const keep = (changed: Draft) => {
    if (isCurrent()) draft.value = changed;
    next = changed;
  };
  compiledFrom ??= compilerInputs(typed);
  encodedFrom ??= encoderInputs(typed);

  const { language = "evm", code } = typed.program ?? {};
  if (language === "evm") warnings = [];
  else if (code === undefined || compiledFrom !== compilerInputs(typed)) {
    if (code !== undefined) keep({ ...typed, program: { ...typed.program, code: undefined } });
    const [{ rebuilt }] = await Promise.all([fetched("compiler", import("./solc")), loadAbi()]);
    const built = await rebuilt(next);
    if (!built.draft || !isCurrent()) return built;
    keep(built.draft);
    compiledFrom = compilerInputs(next);
    warnings = built.warnings;
  }

  const forms = next.calls?.filter((call) => call.form) ?? [];
  const changed = encoderInputs(next).some((part, index) => part !== encodedFrom?.[index]);
  if (forms.some((call) => changed || isUnencoded(call))) {
    const encoded = await (await loadAbi()).encoded(next);
    keep(encoded.draft);
    if (encoded.problems.length > 0) {
      encodedFrom = [];
      return { draft: null, problems: encoded.problems, warnings };
    }
    if (isCurrent()) encodedFrom = encoderInputs(next);
  }
  return { draft: next, problems: [], warnings };
}
