/** A scenario is the one description of a run. docs/scenarios.md gives the stored format. */

/** `0x` and lower-case digits. */
export type Hex = string;
/** A whole number in decimal digits: gas and wei outgrow a JavaScript number. */
export type Amount = string;

export type Language = "evm" | "solidity" | "yul";

/** What is in the editor, and the bytes that it stands for. */
export interface Program {
  language: Language;
  source: string;
  /** Installed at `address` before the first call. Left out of a draft, it is read from `source`. */
  code: Hex;
  address: Hex;
  /** Which contract to take, where the source holds several. */
  contract?: string;
  /** Addresses for unlinked library placeholders. */
  libraries?: Record<string, Hex>;
  compiler?: { version: string; optimize: boolean; viaIr: boolean };
}

export interface Block {
  number: Amount;
  timestamp: Amount;
  coinbase: Hex;
  gasLimit: Amount;
  baseFee: Amount;
  blobBaseFee: Amount;
  /** DIFFICULTY before Paris. */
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

export interface Call {
  kind: "call" | "deploy";
  /** Absent from a deployment. Left out of a draft's call, it is the program's address. */
  to?: Hex;
  /** Calldata, or creation code followed by its arguments. */
  data: Hex;
  value: Amount;
  gas: Amount;
  caller: Hex;
  origin: Hex;
  gasPrice: Amount;
  /** What the form held when it encoded `data`. Only `data` decides what runs. */
  form?: { contract?: string; signature?: string; args: string[] };
}

/** A compiler's output for one contract. Running code is matched to it by its bytes. */
export interface Artifact {
  name: string;
  creation: Hex;
  runtime: Hex;
  abi?: unknown[];
  creationMap?: string;
  runtimeMap?: string;
  storageLayout?: unknown;
  /** Added beside the editor's, so a new compilation keeps it. */
  added?: boolean;
}

/** A file that source maps point into. Without `text` it is the program's own source. */
export interface SourceFile {
  id: number;
  name: string;
  text?: string;
}

/** `code` is "program" for the program's code, and otherwise a View's `frame.code`. */
export type Breakpoint = { code: string; pc: number } | { file: number; line: number };

export interface Moment {
  call: number;
  step: number | "end";
  breakpoints: Breakpoint[];
}

export interface Scenario {
  version: 1;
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

/** A scenario as it is typed: any field may be missing, or written loosely ("1.5 ether"). */
export interface Draft {
  version?: 1;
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
