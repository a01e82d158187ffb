import { useMemo } from "preact/hooks";
import type { StackRow } from "../engine/view";
import { classes, grouped } from "./format";
import { Kept, List, topOf } from "./List";
import { Panel } from "./Panel";
import type { PanelProps } from "./props";
import { Gloss, Origin, useReading, Word } from "./Word";
import "./state.css";

/** Depths, glosses and departing words are drawn by CSS: the text holds the stack and no more. */
export function Stack({ view, onWindow, onMove, pointer }: PanelProps) {
  const [reading, chooser] = useReading("Read words as");
  const rows = view?.stack.rows ?? [];
  const swapped = rows.filter((row) => row.change === "swapped");
  const distance = (swapped[0]?.index ?? 0) - (swapped[1]?.index ?? 0);
  const popped = swapped.length > 0 ? [] : (view?.last?.popped ?? []);

  const isNoted = (at: number) => pointer?.stack === at + 1;

  const draw = ({ index, value, name, change, ...explained }: StackRow, at: number) => (
    <li
      class={classes("row stack-word", change, isNoted(at) && "noted-word")}
      style={change === "swapped" ? `--from:${at === 0 ? distance : -distance}` : undefined}
    >
      <Word value={value} reading={reading} />
      <Gloss of={{ value, ...explained }} shown={reading} />
      {name && <span class="tag"> {name}</span>}
      {onMove && <Origin onClick={() => onMove({ to: "stackOrigin", index })} />}
    </li>
  );
  // A word that has changed gets a new element, so that its animation plays.
  const row = (word: StackRow, at: number) => (
    <Kept
      key={word.change ? `${word.index}@${view?.position}` : word.index}
      on={[word.value, word.name, word.meaning, reading, isNoted(at)]}
      draw={() => draw(word, at)}
    />
  );

  const start = view?.stack.start ?? 0;
  const depths = rows.map((_, at) => start + at + 1).join("\n");
  const size = view?.stack.total;
  const detail = !!size && <span data-gloss={`${grouped(size)} deep, top first`} />;
  return (
    <Panel name="Stack" detail={detail} tools={chooser}>
      <List
        name="stack"
        view={view}
        onWindow={onWindow}
        row={row}
        empty="The stack is empty."
        about="Instructions take their inputs from its top, and put their results there."
        reveal={useMemo(() => (pointer?.stack ? { row: pointer.stack - 1 } : undefined), [pointer])}
        slides
      >
        <div class="depths" style={`top:${topOf(start)}`} data-gloss={depths} />
        {popped.length > 0 && (
          <div key={view?.position} class="popped" data-gloss={popped.join("\n")} />
        )}
      </List>
    </Panel>
  );
}
