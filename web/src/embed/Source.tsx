import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { LinkPreview } from "../features/share/fragment";
import { Panel } from "../panels/Panel";
import type { PanelProps } from "../panels/props";
import { coloured, tokensOf } from "./colours";

/** The author's text, with the part that is about to run marked. */
export function Source({ view, program }: PanelProps & { program: LinkPreview }) {
  const box = useRef<HTMLPreElement>(null);
  const range = view?.source;
  const running = view?.solidity?.functions[0];
  const doubt = running?.guess || running?.candidates ? " (this line is a guess)" : "";
  const file = program.sources.find((one) => one?.id === range?.file);
  const text = file?.text ?? program.source;
  const isCompiled = !!file?.text || program.language !== "evm";
  const tokens = useMemo(() => (isCompiled ? tokensOf(text) : []), [text, isCompiled]);
  const start = range ? offsetOf(text, range.line, range.column) : text.length;
  const end = range ? offsetOf(text, range.endLine, range.endColumn) : text.length;

  // By hand, since scrollIntoView would scroll the post as well.
  useLayoutEffect(() => {
    const mark = box.current?.querySelector("mark");
    if (!box.current || !mark) return;
    const { scrollTop, clientHeight } = box.current;
    const isHidden = mark.offsetTop < scrollTop || mark.offsetTop + 20 > scrollTop + clientHeight;
    if (isHidden) box.current.scrollTop = mark.offsetTop - clientHeight / 2;
  }, [text, start]);

  return (
    <Panel name="Source" detail={running?.file?.split("/").pop()?.concat(doubt)}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: keys scroll it */}
      <pre class="source" ref={box} tabIndex={0}>
        {coloured(text, tokens, 0, start)}
        {range && <mark>{coloured(text, tokens, start, end)}</mark>}
        {coloured(text, tokens, end, text.length)}
      </pre>
    </Panel>
  );
}

function offsetOf(text: string, line: number, column: number): number {
  const lines = text.split("\n", line);
  const before = [...(lines.pop() ?? "")].slice(0, column - 1).join("");
  return [...lines, before].join("\n").length;
}
