import type { ArgumentRow, Arguments as ArgumentsView, Range } from "../engine/view";
import { Guess } from "./Decoded";

interface Props {
  found: ArgumentsView;
  /** Told of the bytes of the argument that is pointed at. */
  onPoint: (ranges: Range[] | undefined) => void;
}

/** A call's decoded arguments, above its bytes. */
export function Arguments({ found: { signature, guess, notes, rows }, onPoint }: Props) {
  function line(row: ArgumentRow, index: number) {
    const [point, leave] = [() => onPoint(row.ranges), () => onPoint(undefined)];
    return (
      <li key={index} style={`--depth:${row.depth}`}>
        <button
          type="button"
          title={row.type}
          onPointerEnter={point}
          onFocus={point}
          onClick={point}
          onMouseLeave={leave}
          onBlur={leave}
        >
          <span class="faint">{row.name}</span> {row.guess && <Guess />}
          {row.text} {row.oddity && <span class="odd">⚠ {row.oddity}</span>}
        </button>
      </li>
    );
  }
  return (
    <div class="arguments">
      <p>
        {guess && <Guess />}
        <b>{signature}</b>
      </p>
      <ul aria-label="Arguments">{rows.map(line)}</ul>
      {notes.map((note) => (
        <p key={note} class="faint">
          {note}
        </p>
      ))}
    </div>
  );
}
