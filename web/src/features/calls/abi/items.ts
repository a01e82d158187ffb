/** The functions, events and errors of an ABI, and those that are typed as signatures. */

import * as AbiItem from "ox/AbiItem";
import type { Artifact, Hex } from "../../../engine/scenario";

export interface Parameter {
  type: string;
  name?: string;
  indexed?: boolean;
  components?: Parameter[];
}

export interface Item {
  type: string;
  name: string;
  inputs: Parameter[];
  /** Unknown for a signature that was typed without them. */
  outputs?: Parameter[];
  /** It cannot change the state. */
  reads: boolean;
  /** "transfer(address,uint256)". */
  signature: string;
  hash: Hex;
}

const KINDS = ["function", "event", "error", "constructor"];
const LONGEST_SIGNATURE = 2000;
const MOST_REMEMBERED = 1000;
const parsed = new Map<string, Item>();
const known = new WeakMap<unknown[], Item[]>();

/** An ABI comes from a file or a link, so only what is sound is taken from it. */
function parametersOf(list: unknown): Parameter[] {
  return (list as Parameter[]).map(({ type, name, indexed, components }) => {
    if (!/^\w+(?:\[\d*\]){0,20}$/.test(type)) throw new Error("not a type");
    const parts = type.startsWith("tuple") ? parametersOf(components) : undefined;
    return { type, name: name ? String(name) : "", indexed: !!indexed, components: parts };
  });
}

export function typeOf({ type, components }: Parameter): string {
  return components ? `(${components.map(typeOf)})${type.slice("tuple".length)}` : type;
}

function itemOf(entry: unknown): Item {
  const { type = "function", name = "", ...rest } = entry as Record<string, unknown>;
  const inputs = parametersOf(rest.inputs ?? []);
  const signature = `${name}(${inputs.map(typeOf)})`;
  return {
    type: String(type),
    name: String(name),
    inputs,
    outputs: rest.outputs ? parametersOf(rest.outputs) : undefined,
    reads: rest.constant === true || /view|pure/.test(String(rest.stateMutability)),
    signature,
    hash: type === "constructor" ? "0x" : AbiItem.getSignatureHash(signature),
  };
}

export function itemsOf(artifact: Artifact | undefined): Item[] {
  if (!artifact?.abi) return [];
  const items =
    known.get(artifact.abi) ??
    artifact.abi.flatMap((entry) => {
      const isWanted = KINDS.includes((entry as Partial<Item> | null)?.type ?? "function");
      return (isWanted && attempt(() => itemOf(entry))) || [];
    });
  known.set(artifact.abi, items);
  return items;
}

export const functionsOf = (artifact: Artifact | undefined) =>
  itemsOf(artifact).filter((item) => item.type === "function");

export const constructorInputs = (artifact: Artifact | undefined) =>
  itemsOf(artifact).find((item) => item.type === "constructor")?.inputs ?? [];

export const selectorOf = (item: Item) => item.hash.slice(0, 10);

/** Takes a line of Solidity as well, and `cast`'s way with outputs: `name(address)(uint256)`. */
export function parseSignature(typed: string): Item {
  if (parsed.size > MOST_REMEMBERED) parsed.clear();
  const item = parsed.get(typed) ?? parse(typed);
  parsed.set(typed, item);
  return item;
}

function parse(typed: string): Item {
  const line = typed.slice(0, LONGEST_SIGNATURE).replace(/\s+/g, " ");
  const [start = "", name] = line.match(/^[ "'`]*(?:function )?([\w$]+) ?(?=\()/) ?? [];
  const inputs = bracketed(line.slice(start.length));
  // Visibility and modifiers may come between the inputs and the outputs.
  const rest = line.slice(start.length + inputs.length).replace(/\{.*/, "");
  const outputs = bracketed(rest.match(/(?:^|\breturns) ?(\(.*)/)?.[1] ?? "");
  const whole = `function ${name}${inputs}${outputs && ` returns ${outputs}`}`;
  const isEnded = name && /^(?:$|[ (;"'`])/.test(rest);
  const item = isEnded && attempt(() => itemOf(AbiItem.from(whole as never, { prepare: false })));
  if (!item) throw new Error("write a name and its types, as in transfer(address,uint256)");
  return outputs ? item : { ...item, outputs: undefined };
}

/** From the bracket that the text starts with to its partner. */
function bracketed(text: string): string {
  let depth = 0;
  for (const { 0: bracket, index } of text.matchAll(/[()]/g)) {
    depth += bracket === "(" ? 1 : -1;
    if (depth === 0) return text.slice(0, index + 1);
  }
  return text;
}

/** Null where the action throws. */
export function attempt<Result>(action: () => Result): Result | null {
  try {
    return action();
  } catch {
    return null;
  }
}
