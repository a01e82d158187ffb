/**
 * Keeps the address, the history and the saved draft in step with the work.
 *
 * Each thing that is opened gets one history entry, which edits and steps then rewrite. The entry
 * holds the draft as it was typed, so Back and reload bring back even text that does not run.
 */

import { effect, signal } from "@preact/signals";
import type { Draft } from "../../engine/scenario";
import {
  draft,
  engine,
  holdMoves,
  onOpen,
  open,
  problemOf,
  problems,
  run,
  unread,
} from "../../workspace/store";
import { WELCOME } from "../../workspace/welcome";
import {
  keepForReload,
  type SavedDraft,
  type Stamp,
  saveDraft,
  savedDrafts,
  takeAfterReload,
  type Work,
} from "./drafts";
import { atStep, glimpse, isLink, withSource } from "./fragment";
import { keepForOffline } from "./offline";
import { runFragment } from "./permalink";

/** A write costs more than a step, and Safari allows only 100 in 30 seconds. */
const REST_MS = 320;
/** Firefox's limit on an address is 1 MiB. */
const LONGEST_FRAGMENT = 1_000_000;

interface Entry extends Work {
  pyvm: 1;
  hash: string;
}

/** The user's own draft, while something else has taken its place. */
export const displaced = signal<SavedDraft | undefined>(undefined);

let stamp: Stamp | undefined;
/** The draft that was last opened or saved: any other is the user's edit. */
let settled: Draft | undefined;
/** The work as it was before a link or a scenario file was pasted over it. */
let beforePaste: Draft | undefined;
/** The fragment for step 0 of the run on show. Null leaves the address as it is. */
let fragment: string | null = null;
/** Counts what has been opened, so that a slow link cannot overtake a later one. */
let visit = 0;
let resolving = false;
let openingOurselves = false;
let timer: ReturnType<typeof setTimeout> | undefined;

export function startAddress(): void {
  onOpen(() => openingOurselves || leaveEntry());
  addEventListener("popstate", () => {
    save(draft.peek());
    arrive(false);
  });
  addEventListener("pagehide", () => {
    save(draft.peek());
    if (!resolving) keepForReload({ draft: atMoment(draft.peek()), stamp });
  });
  const reloaded = takeAfterReload();
  if (reloaded) show(reloaded.draft, reloaded.stamp);
  else arrive(true);
  effect(follow);
  keepForOffline();
}

export function openSaved(saved: SavedDraft): void {
  leaveEntry();
  show(saved.draft, saved);
}

function arrive(first: boolean): void {
  const entry: Entry | null = history.state;
  if (entry?.pyvm === 1 && entry.hash === location.hash) {
    show(entry.draft, entry.stamp);
  } else if (isLink(location.hash)) {
    holdMoves(openLink());
  } else if (first) {
    const [saved] = savedDrafts();
    show(saved?.draft ?? WELCOME, saved);
  }
}

function beginVisit(own: Stamp | undefined): void {
  visit++;
  resolving = false;
  fragment = null;
  settled = beforePaste = undefined;
  const left = stamp ?? displaced.peek();
  const drafts = own ? [] : savedDrafts();
  displaced.value = drafts.find(({ id }) => id === left?.id) ?? drafts[0];
  stamp = own && { id: own.id, saved: own.saved };
}

function show(next: Draft, own?: Stamp): Promise<void> {
  beginVisit(own);
  settled = next;
  openingOurselves = true;
  const opened = open(next);
  openingOurselves = false;
  return opened;
}

async function openLink(): Promise<void> {
  const { hash, href } = location;
  beginVisit(undefined);
  const mine = visit;
  resolving = true;
  const reply = engine.request("open", { text: hash }).catch(problemOf);
  unread.value = true;
  draft.value = { program: { source: "" } };
  const { source, language } = await glimpse(hash);
  if (mine !== visit) return;
  const preview = { program: { source, language } };
  draft.value = preview;
  const opened = await reply;
  if (mine !== visit) return;
  const typed = draft.peek().program?.source ?? "";
  if (typed !== source) {
    show(withSource("draft" in opened ? opened.draft : {}, typed));
    settled = preview;
  } else if ("draft" in opened) {
    show(opened.draft);
  } else {
    // With the link itself in the editor, it can be mended, and nothing runs in its place.
    await show({ program: { source: href } });
    if (visit === mine + 1) problems.value = [opened];
  }
}

/** An example, a file or a pasted link is about to be opened: Back will return to this. */
function leaveEntry(): void {
  write(beforePaste ?? draft.peek());
  history.pushState(null, "");
  beginVisit(undefined);
}

function follow(): void {
  const typed = draft.value;
  const scenario = run.scenario.value;
  const breakpoints = run.breakpoints.value;
  const position = run.view.value?.position;
  const isRead = !unread.value;
  const isRunnable = problems.value.length === 0;
  const isSeeking = run.running.value && !run.playing.value;
  if (resolving) return;
  settled ??= typed;
  if (isRead || !beforePaste || !mayOpenSomething(typed)) beforePaste = atMoment(typed);
  // A link keeps its step for as long as it takes to get there.
  if (isRead && isSeeking) {
    save(typed);
    clearTimeout(timer);
    return;
  }
  const isWelcome =
    typed === settled && !stamp && typed.program?.source === WELCOME.program?.source;
  const untouched = isWelcome && !position && !breakpoints.length && !location.hash;
  if (isRead && isRunnable && scenario && !untouched) {
    const mine = visit;
    runFragment(scenario)
      .catch(() => "")
      .then((packed) => {
        if (mine === visit) fragment = packed.length > LONGEST_FRAGMENT ? "" : packed;
        writeAtRest();
      });
  } else writeAtRest();
}

/** Only Python can say for sure, and it may not have loaded yet. */
function mayOpenSomething({ program }: Draft): boolean {
  const start = program?.source?.slice(0, 2000) ?? "";
  return isLink(start) || start.trimStart().startsWith("{");
}

function writeAtRest(): void {
  clearTimeout(timer);
  timer = setTimeout(() => write(draft.peek()), REST_MS);
}

/** The draft at the step on show. */
function atMoment(typed: Draft): Draft {
  if (unread.peek()) return typed;
  const step = problems.peek().length > 0 ? 0 : (run.view.peek()?.position ?? 0);
  return { ...typed, moment: { ...typed.moment, step, breakpoints: run.breakpoints.peek() } };
}

function save(typed: Draft): void {
  if (resolving || !settled) return;
  const parts = Object.keys({ ...typed, ...settled }) as (keyof Draft)[];
  if (parts.every((part) => part === "moment" || typed[part] === settled?.[part])) return;
  settled = typed;
  stamp = saveDraft(typed, stamp) ?? stamp;
}

function write(typed: Draft): void {
  clearTimeout(timer);
  if (resolving) return;
  save(typed);
  const now = atMoment(typed);
  const url = new URL(location.href);
  if (fragment !== null) url.hash = fragment && atStep(fragment, now.moment?.step ?? 0);
  const entry: Entry = { pyvm: 1, hash: url.hash, draft: now, stamp };
  try {
    history.replaceState(entry, "", url);
  } catch {
    // Browsers limit an entry's size. The address alone then has to do.
    history.replaceState(null, "", url);
  }
}
