/**
 * solc prints Yul afresh before it compiles it, and its source map points into that print. It does
 * honour `@src` comments, so one before each token makes the map point into the user's own text.
 */

const TOKEN =
  /\/\/.*|\/\*[\s\S]*?\*\/|(?:hex)?(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|[\w$.]+|:=|->|\S/g;

interface Token {
  text: string;
  /** In bytes of UTF-8, as solc counts. */
  start: number;
  end: number;
  /** For an opening bracket, where its partner ends. */
  closes?: number;
}

function tokensOf(source: string): Token[] {
  const encoder = new TextEncoder();
  const tokens: Token[] = [];
  const open: Token[] = [];
  let [index, end] = [0, 0];
  for (const match of source.matchAll(TOKEN)) {
    const [text] = match;
    const start = end + encoder.encode(source.slice(index, match.index)).length;
    [index, end] = [match.index + text.length, start + encoder.encode(text).length];
    if (text.startsWith("/")) continue;
    const token = { text, start, end };
    if (text === "(" || text === "{") open.push(token);
    if (text === ")" || text === "}") Object.assign(open.pop() ?? {}, { closes: end });
    tokens.push(token);
  }
  return tokens;
}

/** A call reaches to its closing bracket, and a function to the end of its body. */
function endOf(tokens: Token[], index: number): number | undefined {
  const [token, next] = [tokens[index], tokens[index + 1]];
  if (token?.text !== "function")
    return token?.closes ?? (next?.text === "(" ? next.closes : token?.end);
  let body = index;
  while (body < tokens.length && tokens[body]?.text !== "{") body++;
  return tokens[body]?.closes;
}

/** `source` has compiled without error. */
export function withLocations(source: string, file: string): string {
  const tokens = tokensOf(source);
  const header = `/** @use-src 0:"${file}" */`;
  const located = tokens.map(({ text, start, end }, index) => {
    if (text === "object" && tokens[index + 1]?.text.startsWith('"')) return `${header} object`;
    if (!/^[\w$"'{]/.test(text)) return text;
    return `/** @src 0:${start}:${endOf(tokens, index) ?? end} */ ${text}`;
  });
  const body = located.join("\n");
  return tokens[0]?.text === "{" ? `${header} object "program" { code ${body} }` : body;
}
