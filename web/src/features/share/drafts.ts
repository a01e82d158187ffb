/** The user's own work, kept in the browser. Opening a link or an example never writes here. */

import type { Draft } from "../../engine/scenario";
import type { Action } from "../../workspace/history";

const PREFIX = "pyvm.draft.";
const PARTING = "pyvm.parting.1";
const KEPT = 30;

/** Names a draft, and the version of it that was last seen. */
export interface Stamp {
  id: string;
  saved: number;
}

/** The stored format. Every later release must be able to read it. */
export interface SavedDraft extends Stamp {
  version: 1;
  draft: Draft;
}

export interface Work {
  draft: Draft;
  /** Absent until the user has changed what was opened. */
  stamp?: Stamp;
}

/** Storage throws where it is blocked or full, and the playground then goes on without it. */
function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function savedDraft(id: string): SavedDraft | undefined {
  const stored = attempt(() => JSON.parse(localStorage.getItem(PREFIX + id) ?? ""));
  const source = stored?.draft?.program?.source ?? "";
  return stored?.version === 1 && stored.draft && typeof source === "string" ? stored : undefined;
}

/** Newest first. Those of a later release are left alone. */
export function savedDrafts(): SavedDraft[] {
  return (attempt(() => Object.keys(localStorage)) ?? [])
    .filter((key) => key.startsWith(PREFIX))
    .flatMap((key) => savedDraft(key.slice(PREFIX.length)) ?? [])
    .sort((one, other) => other.saved - one.saved);
}

/**
 * Saves over the version that `seen` names. If another tab has changed that since, or there is
 * none, this becomes a draft of its own. Returns nothing if the browser would not keep it.
 */
export function saveDraft(draft: Draft, seen: Stamp | undefined): Stamp | undefined {
  const isLatest = seen && savedDraft(seen.id)?.saved === seen.saved;
  const id = isLatest ? seen.id : Math.random().toString(36).slice(2);
  const stamp = { id, saved: Date.now() };
  return attempt(() => {
    const stored: SavedDraft = { version: 1, ...stamp, draft };
    localStorage.setItem(PREFIX + id, JSON.stringify(stored));
    if (!isLatest) for (const old of savedDrafts().slice(KEPT)) forgetDraft(old.id);
    return stamp;
  });
}

/** By the document as it was opened: the saved draft that edits to it are saved over. */
export const stamps = new WeakMap<Draft, Stamp>();

export function openSaved({ draft, id, saved }: SavedDraft): Action {
  stamps.set(draft, { id, saved });
  return { type: "open", draft };
}

export function forgetDraft(id: string): void {
  attempt(() => localStorage.removeItem(PREFIX + id));
}

/** The history cannot be written as a page goes, and lacks the last keys and steps. */
export function keepForReload(work: Work): void {
  attempt(() => sessionStorage.setItem(PARTING, JSON.stringify(work)));
}

export function takeAfterReload(): Work | undefined {
  const work = attempt(() => JSON.parse(sessionStorage.getItem(PARTING) ?? ""));
  attempt(() => sessionStorage.removeItem(PARTING));
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return navigation?.type === "reload" ? work : undefined;
}
