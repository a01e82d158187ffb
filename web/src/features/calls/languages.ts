/** What the editor holds after another language is chosen. */

import type { Draft, Language } from "../../engine/scenario";
import { draft, open } from "../../workspace/store";
import { WELCOME } from "../../workspace/welcome";
import { FIRST_ADDED_FILE } from "./state";

const SOLIDITY = `// Edit freely: it is compiled and deployed as you type.
pragma solidity ^0.8.0;

contract Counter {
    uint256 public count;

    event Added(address indexed by, uint256 count);

    function add(uint256 amount) external returns (uint256) {
        count += amount;
        emit Added(msg.sender, count);
        return count;
    }
}
`;

const YUL = `// Edit freely: it is compiled and deployed as you type.
object "Counter" {
    code {
        datacopy(0, dataoffset("runtime"), datasize("runtime"))
        return(0, datasize("runtime"))
    }
    object "runtime" {
        code {
            let count := add(sload(0), 1)
            sstore(0, count)
            mstore(0, count)
            return(0, 32)
        }
    }
}
`;

const STARTERS: Record<Language, Draft> = {
  evm: WELCOME,
  solidity: {
    program: { language: "solidity", source: SOLIDITY },
    calls: [
      { kind: "deploy", form: { contract: "Counter", args: [] } },
      { form: { contract: "Counter", signature: "add(uint256)", args: ["5"] } },
    ],
    moment: { call: 1 },
  },
  yul: { program: { language: "yul", source: YUL } },
};

/** The work that was left in each language. */
const left: Partial<Record<Language, Draft>> = {};

export function languageOf(source: string): Language {
  const bare = source.slice(0, 100_000).replace(/\/\/.*|\/\*[^*]*(?:\*(?!\/)[^*]*)*/g, "");
  if (/^\s*[{[]\s*"/.test(bare)) return "evm";
  if (/\bpragma\s+solidity|\b(?:contract|library|interface)\s+\w+\s*(?:\{|is\b)/.test(bare)) {
    return "solidity";
  }
  return /^[\s/]*(?:object\s*"|\{)/.test(bare) ? "yul" : "evm";
}

/**
 * Hex, JSON or a link that is pasted over source code is opened as what it is. Text that was left
 * in another language, which Undo brings back, comes with its language and its calls.
 */
export function opensInOtherLanguage(pasted: string): boolean {
  if (!pasted) return false;
  const old = draft.peek();
  const language = old.program?.language ?? "evm";
  const returning = Object.entries(left).find(
    ([name, work]) => name !== language && work.program?.source?.replace(/\r\n?/g, "\n") === pasted,
  )?.[1];
  const isBytecode = /^\s*(?:(?:0x)?[\da-f]{8,}\s*$|https?:\/\/|\{\s*")/i.test(
    pasted.slice(0, 200),
  );
  if (!returning && (language === "evm" || !isBytecode)) return false;
  left[language] = old;
  open(returning ?? { fork: old.fork, program: { source: pasted } });
  return true;
}

/** Text that is in the chosen language stays. Any other is put by, to come back with its own. */
export function chooseLanguage(language: Language): void {
  const old = draft.peek();
  const { source = "", language: before = "evm" } = old.program ?? {};
  const found = languageOf(source);
  if (found === language && source.trim()) {
    open({
      ...old,
      program: { language, source, address: old.program?.address },
      artifacts: old.artifacts?.filter((one) => one.added),
      sources: old.sources?.filter((one) => one.id >= FIRST_ADDED_FILE),
      calls: undefined,
      moment: undefined,
    });
    return;
  }
  left[before] = old;
  const starter = STARTERS[language];
  open(left[language] ?? (old.fork ? { ...starter, fork: old.fork } : starter));
}
