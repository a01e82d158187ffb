/** The requests that `pyvm.view.session.Session.handle` answers: JSON in, JSON out. */

import type { Breakpoint, Draft, Hex, Scenario } from "./scenario";
import type { Survey, View, Windows } from "./view";

export interface Problem {
  /** The draft's field, such as "program.source" or "calls.0.value"; empty for the whole. */
  path: string;
  message: string;
  /** From 1; columns in code points. */
  line: number | null;
  column: number | null;
}

/** What the reader made of the editor's text. */
export interface Understanding {
  /** "Foundry artifact, runtime code, 415 bytes". */
  description: string;
  syntax: "hex" | "mnemonics" | "other";
  /** Worth saying beside the code: an EIP-7702 delegation, EOF, how ambiguous text was read. */
  notes: string[];
  /** The names to choose from for `program.contract`. */
  contracts: string[];
  /** Placeholders that want an entry in `program.libraries`. */
  libraries: string[];
  /** Creation code that could be deployed: the code itself, or an artifact's. */
  creation: Hex | null;
  selectors: { selector: Hex; pc: number }[];
  /** The text is a link or a scenario file: open this draft in its place. */
  opens: Draft | null;
}

export interface Loaded {
  /** Null when there are problems; the last good run then stays loaded. */
  scenario: Scenario | null;
  /** Given even with problems, so that the page can offer contracts and libraries. */
  understanding: Understanding | null;
  problems: Problem[];
}

export type Move =
  | { to: "step" | "back" | "over" | "out" | "end" | "line" | "lineBack" }
  /** To the next or the previous breakpoint, or else to the end or the start. */
  | { to: "continue" | "reverse" }
  | { to: "position"; position: number }
  /** The next run of this pc in the current code, or else its first. */
  | { to: "pc"; pc: number }
  /** To the step that produced a value. */
  | { to: "stackOrigin"; index: number }
  | { to: "memoryOrigin"; offset: number }
  | { to: "slotOrigin"; address: Hex; slot: Hex; transient: boolean };

export interface Progress {
  /** The slice of about 20 ms ran out: send `resume` to go on, or `look` to stop here. */
  moving: boolean;
  position: number;
  /** Null in most slices of a long move, and while earlier calls are still running. */
  view: View | null;
  /** Why a move went nowhere: "This byte was never written". */
  notice: string | null;
}

export interface ReferenceEntry {
  kind: "opcode" | "precompile";
  name: string;
  /** The opcode's byte or the precompile's address. */
  number: number;
  group: string;
  summary: string;
  inputs: string[];
  outputs: string[];
  gas: string;
  failures: string[];
  since: string;
  /** Mnemonics that run on the chosen fork. */
  example: string;
  python: string;
}

export interface Example {
  id: string;
  title: string;
  summary: string;
  draft: Draft;
}

type Nothing = Record<string, never>;

/** Each request's arguments and reply. Bad input rejects with its message. */
export interface Requests {
  /** Leaves the run at step 0 of `moment.call`, with the moment's breakpoints. */
  load: [{ draft: Draft }, Loaded];
  move: [{ move: Move; windows: Windows }, Progress];
  resume: [{ windows: Windows }, Progress];
  /** Drops any unfinished move. */
  look: [{ windows: Windows }, Progress];
  /** A view, without going there. Null unless the step from there has run before. */
  peek: [{ position: number; windows: Windows }, { view: View | null }];
  breakpoints: [{ breakpoints: Breakpoint[] }, Nothing];
  /** Works for a few milliseconds. */
  survey: [Nothing, Survey];
  /** EIP-3155 lines, a slice at a time; `restart` on the first request. */
  trace: [{ restart: boolean }, { text: string; steps: number; more: boolean }];
  /** Checks a draft without loading it. */
  check: [{ draft: Draft }, Loaded];
  /** A permalink, its fragment, an evm.codes link or a scenario file's text. */
  open: [{ text: string }, { draft: Draft }];
  /** The fragment, without `#`. */
  link: [{ scenario: Scenario }, { fragment: string }];
  /** The value of an embed's `rec` parameter. */
  record: [{ scenario: Scenario }, { recording: string; steps: number }];
  convert: [{ source: string; fork: string; to: "hex" | "mnemonics" }, { source: string }];
  forks: [Nothing, { forks: { name: string; title: string }[] }];
  reference: [{ fork: string }, { entries: ReferenceEntry[] }];
  examples: [Nothing, { examples: Example[] }];
}
