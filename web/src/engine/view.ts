/** What the VM says about one moment of a run. `pyvm/view/` builds it; panels only draw it. */

import type { Amount, Hex } from "./scenario";

/** The visible part of a list. */
export interface Page<Row> {
  total: number;
  start: number;
  rows: Row[];
  /** The row that this step is about, which a panel scrolls into view. */
  focus: number | null;
}

export interface ProgramRow {
  pc: number;
  /** Hex digits without `0x`. */
  bytes: string;
  /** The mnemonic; empty in a row of data. */
  name: string;
  operand: Hex | null;
  kind: "code" | "invalid" | "data" | "metadata";
  /** On the first row of a region: "Solidity metadata, solc 0.8.30". */
  note: string | null;
  /** The step at which it first runs, as far as the survey has come. */
  firstRun: number | null;
  runs: number;
  gas: Amount;
  /** From 0 to 1: its gas against that of the dearest instruction of this code. */
  heat: number;
}

/** Top first. */
export interface StackRow {
  /** Counted from the bottom, so that it stays the same while words come and go above it. */
  index: number;
  value: Hex;
  /** The name that the next instruction has for it. */
  name: string | null;
  change: "pushed" | "swapped" | null;
}

export interface ByteRow {
  offset: number;
  /** Up to 32 bytes, as hex digits without `0x`. */
  bytes: string;
}

export interface Range {
  start: number;
  size: number;
}

export interface StorageRow {
  address: Hex;
  transient: boolean;
  slot: Hex;
  value: Hex;
  /** At the start of this call. */
  original: Hex;
  /** Null for transient storage and before Berlin. */
  warm: boolean | null;
  change: "read" | "written" | null;
  /** The value that the last step overwrote. */
  previous: Hex | null;
  /** The slot is the hash of `data`, plus `offset`. */
  preimage: { data: Hex; offset: number } | null;
  /** From a storage layout: "balanceOf[0x…]". */
  name: string | null;
}

/** Long bytes are cut at 4,096; `size` is the whole length. */
export interface Bytes {
  hex: Hex;
  size: number;
}

export interface LogRow {
  address: Hex;
  topics: Hex[];
  data: Bytes;
}

export interface BalanceRow {
  address: Hex;
  balance: Amount;
  original: Amount;
  /** "caller", "program", or an artifact's name. */
  label: string | null;
}

export type Outcome = "success" | "revert" | "failure";

/** The call tree in the order of entry, as far as the run is known. */
export interface CallRow {
  depth: number;
  /** CALL, DELEGATECALL, CREATE2 and so on. */
  kind: string;
  caller: Hex;
  /** Whose storage and balance it uses. */
  address: Hex;
  /** Whose code runs. */
  codeAddress: Hex;
  /** The precompile's or the artifact's name. */
  label: string | null;
  precompile: boolean;
  value: Amount;
  input: Bytes;
  output: Bytes;
  gasUsed: Amount | null;
  outcome: Outcome | null;
  /** Seek here to see it begin. */
  start: number;
  end: number | null;
}

export interface Explanation {
  pc: number;
  name: string;
  /** "SUB: 2 − 3 wraps to 0xff…ff". */
  sentence: string;
  gas: Amount;
  /** "22,100 = 2,100 cold slot + 20,000 first write". */
  gasSentence: string;
  popped: Hex[];
  pushed: Hex[];
  /** In the memory of the frame on show. */
  reads: Range[];
  writes: Range[];
  jump: { pc: number; row: number | null; taken: boolean } | null;
  fails: boolean;
}

/** Lines and columns count from 1, columns in code points; the end is exclusive. */
export interface SourceRange {
  /** A SourceFile's id, or null for the editor's hex or mnemonics. */
  file: number | null;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export interface RunResult {
  outcome: Outcome;
  /** "ADD needs 2 stack items, found 0", "Returned 32 bytes". */
  message: string;
  /** A decoded Error(string) or Panic. */
  reason: string | null;
  output: Bytes;
  /** The word on top of the stack at the end. */
  top: Hex | null;
  gasUsed: Amount;
  intrinsicGas: Amount;
  refund: Amount;
  created: Hex | null;
  /** The instruction that failed or reverted, and the step at which it is about to run. */
  failure: { step: number; pc: number; name: string } | null;
}

export interface View {
  position: number;
  done: boolean;
  /** A limit of the product that stops the run here. It is not an EVM result. */
  limit: string | null;
  frame: {
    /** Names the running code, for breakpoints. */
    code: string;
    pc: number;
    /** 0 in the outermost frame. */
    depth: number;
    kind: string;
    address: Hex;
    codeAddress: Hex;
    caller: Hex;
    value: Amount;
    static: boolean;
    label: string | null;
    gasLeft: Amount;
    memorySize: number;
  };
  gasUsed: Amount;
  refund: Amount;
  /** The instruction about to run. Once done it is null, or else the one that failed. */
  next: Explanation | null;
  /** The instruction that has just run, whose changes are highlighted. */
  last: Explanation | null;
  source: SourceRange | null;
  result: RunResult | null;
  /** `focus` is the arrow's row. Code that runs off its end has a last row for the implied STOP. */
  program: Page<ProgramRow>;
  stack: Page<StackRow>;
  memory: Page<ByteRow>;
  storage: Page<StorageRow>;
  calldata: Page<ByteRow>;
  returnData: Page<ByteRow>;
  logs: Page<LogRow>;
  balances: Page<BalanceRow>;
  /** `focus` is the current frame's row. */
  calls: Page<CallRow>;
}

export type ListName = { [K in keyof View]: View[K] extends Page<unknown> ? K : never }[keyof View];

/** With `follow`, a window that misses its list's focus is moved to centre on it. */
export type Windows = Partial<Record<ListName, { start: number; count: number; follow?: boolean }>>;

/** What is known of the whole run. It fills in while the page is idle. */
export interface Survey {
  /** Whether another `survey` request would learn more. */
  more: boolean;
  /** Steps known to exist; all of them once `complete`. */
  steps: number;
  complete: boolean;
  /** The first steps, which marks, heat and the figures below cover. */
  profiled: number;
  /** At most a few hundred, spread over the run. */
  marks: { step: number; kind: "call" | "write" | "log" | "failure" }[];
  /** Dearest first. A call instruction's gas leaves out what the callee used. */
  gasByOpcode: { name: string; runs: number; gas: Amount }[];
  gasByLine: { file: number | null; line: number; gas: Amount }[];
  /** For each of the scenario's calls; null until it has run. */
  results: (RunResult | null)[];
  /** The first 100 accounts with code after the calls that have run, and their artifacts' names. */
  contracts: { address: Hex; label: string | null }[];
}
