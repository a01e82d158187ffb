/** The playground's state: the draft as it is typed, and the run that Python made of it. */

import { batch, computed, signal } from "@preact/signals";
import { Engine } from "../engine/client";
import type { Move, Problem, Understanding } from "../engine/protocol";
import type { Breakpoint, Draft } from "../engine/scenario";
import type { Decoders } from "../panels/props";
import { banner } from "./banner";
import { Run } from "./run";
import { WELCOME } from "./welcome";

const TYPING_MS = 200;

export const engine = new Engine();
export const run = new Run(engine);

export const draft = signal<Draft>(WELCOME);
export const understanding = signal<Understanding | null>(null);
export const problems = signal<Problem[]>([]);
/** A compiler's remarks that do not stop the run. */
export const warnings = signal<Problem[]>([]);
/** Set by whoever knows the ABI; Calls, Logs and Result then show its text. */
export const decoders = signal<Decoders>({});
/** The draft has changed, and Python has not read it yet. */
export const unread = signal(true);

export const language = computed(() => draft.value.program?.language ?? "evm");
export const selectedCall = computed(() => draft.value.moment?.call ?? 0);

export const state = computed(() => {
  const engineState = engine.status.value.state;
  if (engineState === "failed") return "error";
  if (engineState === "loading" || unread.value || run.arriving.value) return "loading";
  if (run.running.value) return "running";
  if (problems.value.length > 0 || run.view.value?.limit) return "error";
  if (!run.view.value) return "loading";
  return run.view.value.done ? "done" : "paused";
});

export interface Compiled {
  /** What to load; null if there are problems. */
  draft: Draft | null;
  problems: Problem[];
  warnings: Problem[];
}
type Compile = (draft: Draft) => Promise<Compiled>;

let compile: Compile = async (draft) => ({ draft, problems: [], warnings: [] });

/** Every draft goes through `compiler` before it is loaded. */
export function setCompiler(compiler: Compile): void {
  compile = compiler;
}

let typing: ReturnType<typeof setTimeout> | undefined;
let reading: Promise<void> | null = null;
let revision = 0;

let held: Promise<unknown> | undefined;
const openListeners: (() => void)[] = [];

/** The listener is called just before something is opened in the draft's place. */
export function onOpen(listener: () => void): void {
  openListeners.push(listener);
}

/** Makes moves wait, as they must while a link is being opened. */
export function holdMoves(until: Promise<unknown>): void {
  held = until;
}

/** Replaces the draft, loads it and goes to its moment. */
export function open(next: Draft): Promise<void> {
  for (const listener of openListeners) listener();
  replace(next);
  return flush();
}

/** Changes the draft, and starts again from step 0 once typing rests. */
export function edit(change: (draft: Draft) => Draft): void {
  const before = draft.peek();
  const moment = { ...before.moment, step: 0, breakpoints: run.breakpoints.peek() };
  replace(change({ ...before, moment }));
  typing = setTimeout(flush, TYPING_MS);
}

/** Loads the draft now, if it has changed. Resolves once Python has read it. */
export function flush(): Promise<void> {
  clearTimeout(typing);
  reading ??= read(draft.peek(), revision);
  return reading;
}

function replace(next: Draft): void {
  clearTimeout(typing);
  revision++;
  reading = null;
  batch(() => {
    draft.value = next;
    run.breakpoints.value = next.moment?.breakpoints ?? [];
    unread.value = true;
  });
}

async function read(typed: Draft, mine: number): Promise<void> {
  const compiled = await prepare(typed);
  if (mine !== revision) return flush();
  const loaded = compiled.draft && (await run.load(compiled.draft));
  if (mine !== revision) return flush();
  if (loaded?.understanding?.opens) return open(loaded.understanding.opens);
  batch(() => {
    understanding.value = loaded?.understanding ?? null;
    warnings.value = compiled.warnings;
    problems.value =
      loaded === undefined
        ? [problemOf(run.notice.peek() ?? "Python could not read this.")]
        : (loaded?.problems ?? compiled.problems);
    unread.value = false;
  });
}

async function prepare(typed: Draft): Promise<Compiled> {
  try {
    return await compile(typed);
  } catch (error) {
    return { draft: null, problems: [problemOf(error)], warnings: [] };
  }
}

export function problemOf(error: unknown): Problem {
  const message = error instanceof Error ? error.message : String(error);
  return { path: "", message, line: null, column: null };
}

/** Source that does not compile keeps its last good run; bytecode is never run as something else. */
async function whenRead(action: () => unknown): Promise<void> {
  await held;
  await flush();
  if (problems.peek().length === 0 || language.peek() !== "evm") await action();
  else banner.value = { message: "Nothing runs until the mistake is mended." };
}

export const move = (where: Move) => whenRead(() => run.move(where));
export const play = () => whenRead(() => run.play());

export function pause(): void {
  run.pause();
  // A Run that was pressed while the draft was being read has not begun yet.
  if (unread.peek())
    Promise.resolve(held)
      .then(flush)
      .then(() => run.pause());
}

export function setBreakpoints(breakpoints: Breakpoint[]): void {
  run.setBreakpoints(breakpoints);
  // A load that is under way would bring back the old ones.
  if (unread.peek()) flush().then(() => run.setBreakpoints(breakpoints));
}

export function toggleBreakpoint(point: Breakpoint): void {
  const key = (one: Breakpoint) =>
    "pc" in one ? `${one.code}@${one.pc}` : `${one.file}:${one.line}`;
  const all = run.breakpoints.peek();
  const others = all.filter((one) => key(one) !== key(point));
  setBreakpoints(others.length < all.length ? others : [...all, point]);
}
