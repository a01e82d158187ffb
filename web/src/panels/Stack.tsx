import type { StackRow } from "../engine/view";
import { classes, gloss, grouped } from "./format";
import { List, onRow } from "./List";
import { Panel } from "./Panel";
import type { PanelProps } from "./props";
import { Origin, useReading, Word } from "./Word";
import "./state.css";

/** Depths, glosses and departing words are drawn by CSS: the text holds the stack and no more. */
export function Stack({ view, onWindow, onMove }: PanelProps) {
  const [reading, chooser] = useReading("Read words as");
  const rows = view?.stack.rows ?? [];
  const swapped = rows.filter((row) => row.change === "swapped");
  const distance = (swapped[0]?.index ?? 0) - (swapped[1]?.index ?? 0);
  const popped = swapped.length > 0 ? [] : (view?.last?.popped ?? []);

  const row = ({ index, value, name, change }: StackRow, at: number) => (
    <li
      key={change ? `${index}@${view?.position}` : index}
      class={classes("row stack-word", change, name && "operand")}
      style={`${onRow(at)};--from:${at === 0 ? distance : -distance}`}
      data-depth={at + 1}
    >
      <Word value={value} reading={reading} />
      <span class="gloss" data-gloss={reading === "hex" ? gloss(value) : ""} />
      {name && <span class="tag"> {name}</span>}
      {onMove && <Origin onClick={() => onMove({ to: "stackOrigin", index })} />}
    </li>
  );

  const size = view?.stack.total;
  const detail = !!size && <span data-gloss={`${grouped(size)} deep, top first`} />;
  return (
    <Panel name="Stack" detail={detail} tools={chooser}>
      <List name="stack" view={view} onWindow={onWindow} row={row} empty="The stack is empty.">
        {popped.map((value, at) => (
          <div
            key={`${at}@${view?.position}`}
            class="popped"
            style={onRow(at)}
            data-gloss={value}
          />
        ))}
      </List>
    </Panel>
  );
}
