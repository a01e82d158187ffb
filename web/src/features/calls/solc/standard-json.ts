/** solc's Standard JSON: the input for a draft, and the contracts and remarks in its output. */

import type { Problem } from "../../../engine/protocol";
import type { Artifact, Draft, Hex } from "../../../engine/scenario";

interface Code {
  object: string;
  sourceMap?: string;
  linkReferences?: Record<string, Record<string, { start: number }[]>>;
}

interface Contract {
  abi?: unknown[];
  storageLayout?: Artifact["storageLayout"];
  evm: { bytecode: Code; deployedBytecode?: Code };
}

interface Remark {
  severity: "error" | "warning" | "info";
  errorCode?: string;
  message: string;
  sourceLocation?: { start: number };
}

export interface Output {
  errors?: Remark[];
  contracts?: Record<string, Record<string, Contract>>;
  sources?: Record<string, { ast?: { nodes?: { name?: string; contractKind?: string }[] } }>;
}

export interface Build {
  artifacts: Artifact[];
  /** The contract to deploy when the list names none: the last in the source. */
  main: Artifact;
  /** The libraries to link, each with the stand-in that the bytes hold for its address. */
  libraries: Record<string, Hex>;
}

/** That there is no licence line, or no version pragma. Neither matters in a playground. */
const IGNORED = ["1878", "3420"];
const IMPORT_NOT_FOUND = "6275";

export const isYul = (draft: Draft) => draft.program?.language === "yul";

export const fileName = (draft: Draft) => (isYul(draft) ? "main.yul" : "main.sol");

/** solc has a name for every fork but the first. */
function evmVersion(fork = "osaka"): string {
  return fork === "frontier" ? "homestead" : fork.replace(/_(.)/, (_, next) => next.toUpperCase());
}

export function inputFor(draft: Draft, source: string): string {
  const compiler = draft.program?.compiler;
  const code = ["bytecode", "deployedBytecode"].flatMap((part) =>
    ["object", "sourceMap", "linkReferences"].map((field) => `evm.${part}.${field}`),
  );
  const wanted = isYul(draft)
    ? { "*": code }
    : { "*": [...code, "abi", "storageLayout"], "": ["ast"] };
  return JSON.stringify({
    language: isYul(draft) ? "Yul" : "Solidity",
    sources: { [fileName(draft)]: { content: source.toWellFormed() } },
    settings: {
      evmVersion: evmVersion(draft.fork),
      optimizer: { enabled: compiler?.optimize ?? false, runs: 200 },
      viaIR: isYul(draft) ? undefined : (compiler?.viaIr ?? false),
      outputSelection: { "*": wanted },
    },
  });
}

export function remarksOf(output: Output, source: string, severity: Remark["severity"]): Problem[] {
  const bytes = new TextEncoder().encode(source);
  return (output.errors ?? [])
    .filter((one) => one.severity === severity && !IGNORED.includes(one.errorCode ?? ""))
    .map((one) => ({
      path: "program.source",
      message: messageOf(one),
      ...placeOf(bytes, one.sourceLocation?.start ?? -1),
    }));
}

function messageOf({ errorCode, message }: Remark): string {
  const path = errorCode === IMPORT_NOT_FOUND && message.match(/^Source (".*") not found/)?.[1];
  return path
    ? `${path} cannot be imported, as nothing is fetched. Paste its text here, or a flattened file.`
    : message.trim();
}

/** solc counts bytes of UTF-8, and a problem's column counts code points. */
function placeOf(source: Uint8Array, offset: number): Pick<Problem, "line" | "column"> {
  if (offset < 0) return { line: null, column: null };
  const lines = new TextDecoder().decode(source.subarray(0, offset)).split("\n");
  return { line: lines.length, column: [...(lines.at(-1) ?? "")].length + 1 };
}

/** Null if nothing in the source has code. */
export function buildOf(output: Output, draft: Draft): Build | null {
  const file = fileName(draft);
  const libraries: Record<string, Hex> = {};
  const all = Object.entries(output.contracts?.[file] ?? {})
    .filter(([, contract]) => contract.evm.bytecode.object)
    .map(([name, contract]) => artifactOf(name, contract, libraries));
  const declared = output.sources?.[file]?.ast?.nodes ?? [];
  const contracts = declared
    .filter((node) => node.contractKind === "contract")
    .flatMap((node) => all.filter((one) => one.name === node.name));
  const main = contracts.at(-1) ?? all.at(-1);
  return main ? { artifacts: all, main, libraries } : null;
}

function artifactOf(name: string, contract: Contract, libraries: Record<string, Hex>): Artifact {
  const { bytecode, deployedBytecode } = contract.evm;
  const creation = withStandIns(bytecode, libraries);
  if (!deployedBytecode?.object) {
    // Yul with no inner object has nothing to deploy, and runs as it is.
    return { name: "program", creation: "0x", runtime: creation, runtimeMap: bytecode.sourceMap };
  }
  return {
    name,
    creation,
    runtime: withStandIns(deployedBytecode, libraries),
    abi: contract.abi,
    creationMap: bytecode.sourceMap,
    runtimeMap: deployedBytecode.sourceMap,
    storageLayout: contract.storageLayout,
  };
}

/** A placeholder is `__$hash$__`. With zeros for the marks it is hex, and as distinctive. */
function withStandIns({ object, linkReferences = {} }: Code, libraries: Record<string, Hex>): Hex {
  const digits = object.replace(/[_$]/g, "0");
  for (const [name, [place]] of Object.values(linkReferences).flatMap((one) =>
    Object.entries(one),
  )) {
    if (place) libraries[name] = `0x${digits.slice(2 * place.start, 2 * place.start + 40)}`;
  }
  return `0x${digits}`;
}
