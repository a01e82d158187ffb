/** Colours by the shape of each word. Which words are opcodes is for the VM to say. */

import {
  HighlightStyle,
  StreamLanguage,
  type StringStream,
  syntaxHighlighting,
} from "@codemirror/language";
import { tags } from "@lezer/highlight";
import type { Language } from "../../engine/scenario";

type Rules = [pattern: RegExp, token: string | null][];

const words = (list: string) => new RegExp(`^(?:${list.replaceAll(" ", "|")})\\b`);

const STRING = /^(?:"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?)/;
const NUMBER = /^-?(?:0x[\da-f_]*|\d[\d_]*)\b/i;
const WORD = /^[\w$]+/;

const LINE_OF_HEX = /^[\da-fx\s,]+(?=$|[/;#])/i;

const BYTECODE: Rules = [
  [/^(?:\/\/|;|#).*/, "comment"],
  // A long run of digits is code, as in a compiler's output, and not an operand.
  [/^(?:0x)?[\da-f]{66,}/i, null],
  [NUMBER, "number"],
  [/^[a-z_.$][\w.$]*:(?=\s|$)/i, "labelName"],
  [WORD, null],
];

const YUL = "object code data function let if switch case default for break continue leave";
const SOLIDITY = `pragma import contract interface library abstract is function constructor modifier \
event error struct enum mapping using return returns emit revert require if else for while do break \
continue new delete try catch assembly unchecked public private internal external view pure payable \
memory storage calldata transient immutable constant indexed virtual override fallback receive let`;

const compiled = (keywords: string): Rules => [
  [/^\/\/.*/, "comment"],
  [STRING, "string"],
  [NUMBER, "number"],
  [words(keywords), "keyword"],
  [words("u?int\\d* bytes\\d* address bool string true false"), "typeName"],
  [WORD, null],
];

function define(rules: Rules) {
  function token(stream: StringStream, state: { inComment: boolean }) {
    if (state.inComment || stream.match("/*")) {
      state.inComment = !stream.match(/^.*?\*\//);
      if (state.inComment) stream.skipToEnd();
      return "comment";
    }
    if (rules === BYTECODE && stream.sol() && stream.match(LINE_OF_HEX)) return null;
    const rule = rules.find(([pattern]) => stream.match(pattern));
    if (!rule) stream.next();
    return rule?.[1] ?? null;
  }
  const languageData = { commentTokens: { line: "//" } };
  return StreamLanguage.define({ token, startState: () => ({ inComment: false }), languageData });
}

export const SYNTAX: Record<Language, StreamLanguage<unknown>> = {
  evm: define(BYTECODE),
  solidity: define(compiled(SOLIDITY)),
  yul: define(compiled(YUL)),
};

export const colours = syntaxHighlighting(
  HighlightStyle.define([
    // Prose takes less room in a proportional face, so fewer lines wrap.
    { tag: tags.comment, color: "var(--faint)", fontFamily: "var(--sans)", lineHeight: "1" },
    { tag: [tags.number, tags.string, tags.typeName], color: "var(--accent)" },
    { tag: [tags.keyword, tags.labelName], fontWeight: "700" },
  ]),
);
