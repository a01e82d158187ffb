// Generated from pyvm/formats/scenario/model.py by web/tooling/generate.py. Do not edit.

/** `0x` and lower-case digits. */
export type Hex = string;
/** A whole number in decimal digits: gas and wei outgrow a JavaScript number. */
export type Amount = string;

export type Language = Program["language"];
export type Breakpoint = Moment["breakpoints"][number];

/** The settings that turned Solidity or Yul into the stored bytes. */
export interface Compiler {
  version: string;
  optimize: boolean;
  viaIr: boolean;
}

/** What is in the editor. Only `code` and `address` decide what runs. */
export interface Program {
  language: "evm" | "solidity" | "yul";
  source: string;
  /** Installed before the first call. Left out, it is read from the source. */
  code: Hex;
  address: Hex;
  /** Which one, where the source holds several. */
  contract?: string;
  libraries?: Record<string, Hex>;
  compiler?: Compiler;
}

export interface Block {
  number: Amount;
  timestamp: Amount;
  coinbase: Hex;
  gasLimit: Amount;
  baseFee: Amount;
  blobBaseFee: Amount;
  /** The difficulty, before Paris. */
  prevRandao: Hex;
  chainId: Amount;
}

export interface Account {
  address: Hex;
  balance: Amount;
  nonce: Amount;
  code: Hex;
  storage: { slot: Hex; value: Hex }[];
}

/** A call as people write it. It gives `data` and `to`, where those are left out. */
export interface Form {
  /** The artifact to deploy, or the name of the deployment to call. */
  contract?: string;
  signature?: string;
  args: string[];
}

/** One message from outside. */
export interface Call {
  kind: "call" | "deploy";
  /** Absent from a deployment. Left out of a call, it is the program. */
  to?: Hex;
  /** Calldata, or creation code and its arguments. */
  data: Hex;
  value: Amount;
  gas: Amount;
  caller: Hex;
  /** Left out, it is the caller. */
  origin: Hex;
  gasPrice: Amount;
  form?: Form;
}

/** A compiler's output for one contract. Running code is matched to it by its bytes. */
export interface Artifact {
  name: string;
  creation: Hex;
  runtime: Hex;
  abi?: unknown[];
  creationMap?: string;
  runtimeMap?: string;
  storageLayout?: Record<string, unknown>;
  /** Added beside the editor's own, so a new compilation keeps it. */
  added?: boolean;
  /** From its syntax tree. Since version 2. */
  symbols?: Record<string, unknown>;
}

/** A file that source maps point into. */
export interface SourceFile {
  id: number;
  name: string;
  /** Left out, it is the program's source. */
  text?: string;
  /** From its syntax tree. Since version 2. */
  symbols?: Record<string, unknown>;
}

/** Before an instruction. */
export interface CodeBreakpoint {
  /** "program", or the start of a code's hash. */
  code: string;
  pc: number;
}

/** On a line. File -1 is the editor's hex or mnemonics. */
export interface LineBreakpoint {
  file: number;
  line: number;
}

/** Where the run opens. */
export interface Moment {
  call: number;
  step: number | "end";
  breakpoints: (CodeBreakpoint | LineBreakpoint)[];
}

/** The one description of a run. */
export interface Scenario {
  version: 1 | 2;
  title: string;
  fork: string;
  program: Program;
  block: Block;
  accounts: Account[];
  calls: Call[];
  artifacts: Artifact[];
  sources: SourceFile[];
  moment: Moment;
}

/** A scenario as it is typed: any field may be missing, or loose ("1.5 ether"). */
export interface Draft {
  version?: 1 | 2;
  title?: string;
  fork?: string;
  program?: Partial<Program>;
  block?: Partial<Block>;
  accounts?: Partial<Account>[];
  calls?: Partial<Call>[];
  artifacts?: Artifact[];
  sources?: SourceFile[];
  moment?: Partial<Moment>;
}
