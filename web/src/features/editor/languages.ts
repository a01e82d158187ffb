/** What the editor holds after another language is chosen. */

import type { Draft, Language } from "../../engine/scenario";
import { FIRST_ADDED_FILE, languageOf } from "../../workspace/document";
import type { Action, History } from "../../workspace/history";
import { STARTERS } from "../../workspace/starters";

export const LANGUAGES: Record<Language, string> = {
  evm: "Bytecode",
  solidity: "Solidity",
  yul: "Yul",
};

export function guessLanguage(source: string): Language {
  const bare = source.slice(0, 100_000).replace(/\/\/.*|\/\*[^*]*(?:\*(?!\/)[^*]*)*/g, "");
  if (/^\s*[{[]\s*"/.test(bare)) return "evm";
  if (/\bpragma\s+solidity|\b(?:contract|library|interface)\s+\w+\s*(?:\{|is\b)/.test(bare)) {
    return "solidity";
  }
  return /^[\s/]*(?:object\s*"|\{)/.test(bare) ? "yul" : "evm";
}

/** Hex, JSON or a link that is pasted over source code is opened as what it is. */
export function openAsBytecode(old: Draft, pasted: string): Action | undefined {
  const isBytecode = /^\s*(?:(?:0x)?[\da-f]{8,}\s*$|https?:\/\/|\{\s*")/i.test(
    pasted.slice(0, 200),
  );
  if (languageOf(old) === "evm" || !isBytecode) return undefined;
  const announce = `That is not ${LANGUAGES[languageOf(old)]}, so it was opened by itself.`;
  return { type: "open", draft: { fork: old.fork, program: { source: pasted } }, announce };
}

/** Text that is in the chosen language stays. Otherwise the last work in that language returns. */
export function chooseLanguage({ past, present }: History, language: Language): Action {
  const old = present.draft;
  const { source = "", address } = old.program ?? {};
  if (source.trim() && guessLanguage(source) === language) {
    const draft = {
      ...old,
      program: { language, source, address },
      artifacts: old.artifacts?.filter((one) => one.added),
      sources: old.sources?.filter((one) => one.id >= FIRST_ADDED_FILE),
      calls: undefined,
      moment: undefined,
    };
    const announce = old.calls?.length
      ? "The calls that went with the old code were removed."
      : undefined;
    return { type: "open", draft, announce };
  }
  const earlier = past.findLast(({ draft }) => languageOf(draft) === language)?.draft;
  return {
    type: "open",
    draft: earlier ?? { ...STARTERS[language], ...(old.fork && { fork: old.fork }) },
  };
}
