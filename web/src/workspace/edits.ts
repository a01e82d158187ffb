/** The ways in which the page changes the draft. Fields are named by path, as problems are. */

import type { Breakpoint, Call, Draft, Program } from "../engine/scenario";
import { draft, edit, flush, open, problems, selectedCall, understanding } from "./store";

type Tree = Record<string, unknown>;

export function valueAt(root: unknown, path: string): unknown {
  return path.split(".").reduce((node, key) => (node as Tree | undefined)?.[key], root);
}

function withValue(node: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const empty = /^\d+$/.test(key) ? [] : {};
  const copy = Object.assign(Array.isArray(node) ? [] : empty, node) as Tree;
  copy[key] = withValue(copy[key], rest, value);
  return copy;
}

/** Sets a field such as "calls.0.value". An empty one goes back to its default. */
export function setField(path: string, value: unknown): void {
  edit((old) => withValue(old, path.split("."), value === "" ? undefined : value) as Draft);
}

export const problemAt = (path: string) => problems.value.find((one) => one.path === path);

/** Changes the selected call. New `data` no longer matches the form that encoded the old. */
export function editCall(change: Partial<Call>): void {
  const path = `calls.${selectedCall.peek()}`;
  const old = valueAt(draft.peek(), path) as Partial<Call> | undefined;
  const fields = Object.entries({
    ...old,
    ...("data" in change && { form: undefined }),
    ...change,
  });
  setField(path, Object.fromEntries(fields.filter(([, value]) => value !== "")));
}

export function selectCall(call: number): void {
  setField("moment.call", call);
  flush();
}

/** Any change to the program leaves its bytes out, so that they are read again from the source. */
export function editProgram(change: Partial<Program>): void {
  edit((old) => ({ ...old, program: { ...old.program, code: undefined, ...change } }));
}

let example: Draft = {};

export function openExample(next: Draft): void {
  example = next;
  open(next);
}

/** New code should not run, unawares, among an example's accounts and calls. */
function withoutExample(old: Draft): Draft {
  const next = { ...old, accounts: old.accounts === example.accounts ? undefined : old.accounts };
  return old.calls && old.calls === example.calls ? withoutCalls(next) : next;
}

/** `breakpoints` are those that survive the edit; `whole` says that none of the old text did. */
export function setSource(source: string, breakpoints: Breakpoint[] = [], whole = true): void {
  const creation = understanding.peek()?.creation;
  edit((old) => {
    const bytecode = (old.program?.language ?? "evm") === "evm";
    const contract = bytecode && whole ? undefined : old.program?.contract;
    const next: Draft = {
      ...old,
      title: whole ? undefined : old.title,
      program: { ...old.program, source, code: undefined, contract },
      moment: { ...old.moment, breakpoints },
    };
    // A deployment that has a form takes the new bytes by itself.
    const first = old.calls?.[0];
    const deployedOldText =
      bytecode && creation && !first?.form && first?.data?.startsWith(creation);
    if (deployedOldText) return withoutCalls(next);
    return whole ? withoutExample(next) : next;
  });
}

export function withoutCalls(old: Draft): Draft {
  return { ...old, calls: undefined, moment: { ...old.moment, call: 0 } };
}
