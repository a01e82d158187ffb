/** The shapes of words, which the editor and embeds colour alike. */

export type Rules = [pattern: RegExp, token: string | null][];

const words = (list: string) => new RegExp(`^(?:${list.replaceAll(" ", "|")})\\b`);

const STRING = /^(?:"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?)/;
export const NUMBER = /^-?(?:0[xX][\da-fA-F_]*|\d[\d_]*)\b/;
export const WORD = /^[\w$]+/;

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

export const SOLIDITY_RULES = compiled(SOLIDITY);
export const YUL_RULES = compiled(YUL);
