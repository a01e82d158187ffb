import { type Rules, SOLIDITY_RULES } from "../features/editor/tokens";

const RULES: Rules = [[/^\/\*[\s\S]*?\*\//, "comment"], ...SOLIDITY_RULES];
const ANY_RULE = new RegExp(RULES.map(([{ source }]) => `(${source.slice(1)})`).join("|"), "g");

type Token = [start: number, end: number, kind: string];

export function tokensOf(solidity: string): Token[] {
  return [...solidity.matchAll(ANY_RULE)].flatMap(({ index, 0: word, ...groups }): Token[] => {
    const kind = RULES.find((_, rule) => groups[rule + 1])?.[1];
    return kind ? [[index, index + word.length, kind]] : [];
  });
}

/** The text between two offsets, neither of which is inside a token. */
export function coloured(text: string, tokens: Token[], from: number, to: number) {
  let done = from;
  const pieces = tokens.flatMap(([start, end, kind]) => {
    if (start < from || end > to) return [];
    const before = text.slice(done, start);
    done = end;
    return [
      before,
      <span key={start} class={`token-${kind}`}>
        {text.slice(start, end)}
      </span>,
    ];
  });
  return [...pieces, text.slice(done, to)];
}
