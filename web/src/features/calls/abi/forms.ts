/** What a call's form shows, and the bytes that it stands for. */

import type { Problem } from "../../../engine/protocol";
import type { Artifact, Call, Draft, Hex } from "../../../engine/scenario";
import { problemOf } from "../../../workspace/preparing";
import { artifactOf, artifacts, type DraftCall, isDeployment, senderOf, workspace } from "../state";
import { type Book, readArgument } from "./arguments";
import { decode, encode, written } from "./codec";
import {
  attempt,
  constructorInputs,
  functionsOf,
  type Parameter,
  parseSignature,
  selectorOf,
} from "./items";
import { addressesOf, recipientOf } from "./parties";

export type Form = NonNullable<Call["form"]>;

/** A call to a deployment, with the function that is most likely to do something as it is. */
export function firstCall(deployment: DraftCall, contract: string, all: Artifact[]): DraftCall {
  const [best] = functionsOf(artifactOf(deployment, all)).toSorted(
    (one, other) =>
      Number(one.reads) - Number(other.reads) || one.inputs.length - other.inputs.length,
  );
  return { ...senderOf(deployment), form: { contract, signature: best?.signature, args: [] } };
}

/** The call's own form or, for raw bytes, the one that would have given them. */
export function formOf(call: DraftCall): Form | undefined {
  const data = call.data?.trim().toLowerCase() ?? "";
  const argsIn = (inputs: Parameter[], prefix: Hex) =>
    decode(inputs, data.slice(prefix.length))?.map((value, index) =>
      written(value, inputs[index] as Parameter, { address: String, pretty: false }),
    );
  if (isDeployment(call)) {
    const artifact = artifactOf(call, artifacts.value);
    if (call.form || !artifact) return call.form;
    const isBare = data === artifact.creation;
    const args = isBare ? [] : argsIn(constructorInputs(artifact), artifact.creation);
    return args && { contract: artifact.name, args };
  }
  if (call.form?.signature) return call.form;
  const item = functionsOf(recipientOf(call)?.artifact).find((one) =>
    data.startsWith(selectorOf(one)),
  );
  const args = item && argsIn(item.inputs, selectorOf(item));
  return args ? { ...call.form, signature: item.signature, args } : call.form;
}

/** The parameters that a form fills in, with their names where the recipient's ABI has them. */
export function inputsOf(call: DraftCall, all: Artifact[], recipient?: Artifact): Parameter[] {
  if (isDeployment(call)) return constructorInputs(artifactOf(call, all));
  const typed = attempt(() => parseSignature(call.form?.signature ?? ""));
  const known = functionsOf(recipient).find((one) => one.signature === typed?.signature);
  return (known ?? typed)?.inputs ?? [];
}

/** Gives each call that has a form its `data` and its `to`. */
export async function encoded(draft: Draft): Promise<{ draft: Draft; problems: Problem[] }> {
  // Python reads the callers' addresses, and any artifact that is in the editor.
  const outline = draft.calls?.map((call) => (call.form ? { ...call, data: undefined } : call));
  const { scenario } = await workspace.engine.request("check", {
    draft: { ...draft, calls: outline },
  });
  if (!scenario) return { draft, problems: [] };
  const addresses = addressesOf(scenario);
  const link = linker(draft, addresses);
  const all = scenario.artifacts.map(link.artifact);
  const problems: Problem[] = [];

  const calls = draft.calls?.map((call, index): DraftCall => {
    const { form } = call;
    if (!form) return call;
    const flagged = problems.length;
    function at<Value>(field: string, read: () => Value): Value | undefined {
      try {
        return read();
      } catch (error) {
        problems.push({ ...problemOf(error), path: `calls.${index}.form.${field}` });
        return undefined;
      }
    }
    const book: Book = new Map([
      ["caller", scenario.calls[index]?.caller ?? ""],
      ...(scenario.program.code === "0x" ? [] : [["program", scenario.program.address] as const]),
      ...addresses,
    ]);
    function withArguments(prefix: Hex | undefined, inputs: Parameter[] = []) {
      const values = inputs.map((input, place) =>
        at(`args.${place}`, () => readArgument(form?.args[place] ?? "", input, book)),
      );
      if (problems.length > flagged) return undefined;
      return at("contract", () => prefix + encode(inputs, values));
    }
    const { contract, signature } = form;
    if (isDeployment(call)) {
      if (!contract) return call;
      const artifact = at("contract", () => artifactOf(call, all) ?? missing("contract", contract));
      return { ...call, data: withArguments(artifact?.creation, constructorInputs(artifact)) };
    }
    const to = contract
      ? at("contract", () => addresses.get(contract) ?? missing("deployment", contract))
      : call.to;
    if (!signature) return { ...call, to, data: call.data ?? "" };
    const item = at("signature", () => parseSignature(signature));
    return { ...call, to, data: withArguments(item && selectorOf(item), item?.inputs) };
  });
  return { draft: { ...link.draft, calls }, problems };
}

function missing(kind: string, name: string): never {
  throw new Error(
    `there is no ${kind} named ${name}; choose another, or remove this from the list`,
  );
}

/** Points compiled code at the deployments of its libraries, wherever they now are. */
function linker(draft: Draft, addresses: Book) {
  const linked = draft.program?.language === "solidity" ? (draft.program.libraries ?? {}) : {};
  const now = Object.entries(linked).map(([name, old]) => [name, addresses.get(name) ?? old]);
  const moves = new Map(now.map(([name = "", to = ""]) => [linked[name]?.slice(2), to.slice(2)]));
  if (moves.size === 0) return { artifact: (one: Artifact) => one, draft };
  const pattern = new RegExp([...moves.keys()].join("|"), "g");
  const relinked = (code: Hex) => code.replace(pattern, (old) => moves.get(old) ?? old);
  const artifact = (one: Artifact) => ({
    ...one,
    creation: relinked(one.creation),
    runtime: relinked(one.runtime),
  });
  const program = { ...draft.program, libraries: Object.fromEntries(now) };
  return { artifact, draft: { ...draft, program, artifacts: draft.artifacts?.map(artifact) } };
}
