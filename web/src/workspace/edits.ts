/** The edits that several features make. Each is a value for `workspace.dispatch`. */

import type { Breakpoint, Draft, Program } from "../engine/scenario";
import {
  type DraftCall,
  languageOf,
  selectedCallOf,
  withMoment,
  withoutCalls,
  withValue,
} from "./document";
import type { Edit, Opened } from "./history";

export const edit = (change: Edit["change"], announce?: Edit["announce"]): Edit => ({
  type: "edit",
  change,
  announce,
});

/** Makes an edit one of a run of keys in a text field. */
export const typedIn = (field: string, action: Edit): Edit => ({ ...action, typing: field });

/** Sets a field such as "calls.0.value". An empty one goes back to its default. */
export const setField = (path: string, value: unknown) =>
  edit((draft) => withValue(draft, path, value === "" ? undefined : value));

/** Changes the selected call. New `data` no longer matches the form that encoded the old. */
export const editCall = (change: DraftCall) =>
  edit((draft) => {
    const index = selectedCallOf(draft);
    const call = {
      ...draft.calls?.[index],
      ...("data" in change && { form: undefined }),
      ...change,
    };
    const filled = Object.entries(call).filter(([, value]) => value !== "");
    return withValue(draft, `calls.${index}`, Object.fromEntries(filled));
  });

/** An address takes the place of a deployment's name. */
export const setRecipient = (to: string) =>
  edit((draft, opened) => {
    const form = draft.calls?.[selectedCallOf(draft)]?.form;
    const kept = form?.signature ? { ...form, contract: undefined } : undefined;
    return editCall({ to, form: kept }).change(draft, opened);
  });

/** Any change to the program leaves its bytes out, so that they are read again from the source. */
export const editProgram = (change: Partial<Program>) =>
  edit((draft) => ({ ...draft, program: { ...draft.program, code: undefined, ...change } }));

/** `breakpoints` are those that survive the edit; `isNewText` says that none of the old text did. */
export function setSource(source: string, breakpoints: Breakpoint[], isNewText: boolean): Edit {
  return edit((draft, opened) => {
    const program = { ...draft.program, source, code: undefined };
    const next = withMoment({ ...draft, program }, { breakpoints });
    // Other code in a transaction, an exercise or a comparison is meant to run in its setting.
    const keepsSetting = draft.chain || draft.exercise || draft.baseline;
    return isNewText && !keepsSetting ? withoutOldText(next, opened) : next;
  }, describeRemoval);
}

/** New code should not run, unawares, among the accounts and calls that belonged to the old. */
function withoutOldText(draft: Draft, opened: Opened): Draft {
  const example = opened.isExample ? opened.draft : {};
  const isBytecode = languageOf(draft) === "evm";
  const first = draft.calls?.[0];
  const next = {
    ...draft,
    title: undefined,
    notes: undefined,
    next: undefined,
    program: { ...draft.program, contract: isBytecode ? undefined : draft.program?.contract },
    accounts: draft.accounts === example.accounts ? undefined : draft.accounts,
  };
  const deploysOldText = isBytecode && first?.kind === "deploy" && !first.form?.contract;
  return deploysOldText || (first && draft.calls === example.calls) ? withoutCalls(next) : next;
}

function describeRemoval(before: Draft, after: Draft): string | undefined {
  const removed = (["calls", "accounts", "notes"] as const).filter(
    (part) => before[part]?.length && !after[part]?.length,
  );
  if (removed.length === 0) return undefined;
  return `The ${removed.join(" and ")} that went with the old code were removed.`;
}
