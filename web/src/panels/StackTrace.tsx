import type { FunctionRow, StackTraceView } from "../engine/view";
import { grouped } from "./format";
import type { PanelProps } from "./props";
import "./functions.css";

interface TraceProps extends Pick<PanelProps, "onMove"> {
  trace: StackTraceView;
  /** Leaves out the cause, where it has just been given. */
  isExplained?: boolean;
}

export function StackTrace({ trace, isExplained, onMove }: TraceProps) {
  const onPick =
    onMove && (({ step = 0 }: FunctionRow) => onMove({ to: "position", position: step }));
  return (
    <div class="stack-trace">
      {!isExplained && <p class="bad">{trace.cause}</p>}
      <Functions
        label="Stack trace"
        rows={trace.functions}
        omitted={trace.omitted}
        onPick={onPick}
      />
    </div>
  );
}

interface Props {
  label: string;
  rows: FunctionRow[];
  omitted: number;
  selected?: number;
  onPick?: (row: FunctionRow, index: number) => void;
}

/** Innermost first. */
export function Functions({ label, rows, omitted, selected, onPick }: Props) {
  const Row = onPick ? "button" : "div";
  return (
    <ol class="functions mono" aria-label={label}>
      {rows.map((row, index) => (
        <li key={row.level}>
          <Row
            type={onPick && "button"}
            aria-pressed={onPick && selected !== undefined ? index === selected : undefined}
            title={
              row.source
                ? `${row.name} at ${row.file}:${row.source.line}${row.guess ? ", a guess" : ""}`
                : row.name
            }
            onClick={() => onPick?.(row, index)}
          >
            <b class="cut">
              <bdi>{row.name}</bdi>
            </b>{" "}
            {row.modifier && <span class="tag">modifier</span>}{" "}
            <span class="function-place cut">
              <bdi>
                {row.source ? `${row.file?.split("/").at(-1)}:${row.source.line}` : "no source"}
                {row.guess && "?"}
              </bdi>
            </span>
          </Row>
          {row.candidates && (
            <p class="faint" title="Optimised code does not tell these apart.">
              or perhaps {row.candidates.map((place) => place.split("/").at(-1)).join(", ")}
            </p>
          )}
        </li>
      ))}
      {omitted > 0 && <li class="faint">… and {grouped(omitted)} more</li>}
    </ol>
  );
}
