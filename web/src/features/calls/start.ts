/** Puts the compiler and the ABI library between the document and Python, where it needs them. */

import { effect } from "@preact/signals";
import type { Problem } from "../../engine/protocol";
import type { Draft } from "../../engine/scenario";
import { languageOf } from "../../workspace/document";
import type { Prepare, Prepared } from "../../workspace/preparing";
import type { Workspace } from "../../workspace/workspace";
import { loadAbi } from "./abi-loading";
import { followCreation } from "./deploying";
import { abi, attach, type DraftCall, fetched, isDeployment } from "./state";

export function startCalls(workspace: Workspace): void {
  attach(workspace);
  workspace.preparers.push(followCreation(), compiling(), encode);
  effect(() => {
    const scenario = workspace.run.scenario.value;
    if (abi.value) workspace.decoders.value = scenario ? abi.value.decodersFor(scenario) : {};
    else if (scenario?.artifacts.length || scenario?.calls.some(isEncodedOrDeployed)) {
      loadAbi().catch(workspace.showError);
    }
  });
}

const isEncodedOrDeployed = (call: DraftCall) => call.form || isDeployment(call);

/** A document that has its bytes runs by them, whatever a newer compiler would make of its source. */
function compiling(): Prepare {
  let last: { source?: string; warnings?: Problem[] } = {};
  return async (draft, isOvertaken) => {
    const { source, code } = draft.program ?? {};
    if (languageOf(draft) === "evm") return { draft };
    if (code !== undefined) return { draft, warnings: last.source === source ? last.warnings : [] };
    const [{ rebuilt }] = await Promise.all([fetched("compiler", import("./solc")), loadAbi()]);
    const built = await rebuilt(draft, isOvertaken);
    last = { source, warnings: built.warnings };
    return built;
  };
}

/** A file that is written by hand may give a form alone, and its data is then read as empty. */
function isUnencoded(call: DraftCall): boolean {
  const { form, data, to } = call;
  if (!form) return false;
  if (isDeployment(call) || form.signature) return data === undefined || data === "0x";
  return !!form.contract && !to;
}

async function encode(draft: Draft): Promise<Prepared> {
  return draft.calls?.some(isUnencoded) ? (await loadAbi()).encoded(draft) : { draft };
}
