import type { ComponentChildren } from "preact";
import type { Stride } from "../engine/protocol";
import { Panel } from "./Panel";
import type { PanelProps } from "./props";
import { Functions } from "./StackTrace";

const STRIDES: [Stride, string][] = [
  ["into", "into calls"],
  ["over", "over calls"],
  ["out", "out to the caller"],
];

interface Props extends PanelProps {
  selected?: number;
  onSelect?: (index: number) => void;
  tools?: ComponentChildren;
}

export function CallStack({ view, onMove, selected, onSelect, tools }: Props) {
  const strides = (title: string, back: boolean) => (
    <span>
      <span class="faint">{title}</span>
      {STRIDES.map(([stride, how]) => (
        <button
          key={stride}
          type="button"
          class="button quiet small"
          aria-label={`${title} statement, ${how}`}
          title={`${title} statement, ${how}`}
          onClick={() => onMove?.({ to: "statement", stride, back })}
        >
          {stride}
        </button>
      ))}
    </span>
  );
  return (
    <Panel name="Call stack" tools={tools}>
      {onMove && (
        <div class="strides">
          {strides("Previous", true)}
          {strides("Next", false)}
        </div>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: keys scroll it */}
      <div class="scrolled" tabIndex={0}>
        {view?.solidity ? (
          <Functions
            label="Functions"
            rows={view.solidity.functions}
            omitted={view.solidity.omitted}
            selected={selected}
            onPick={onSelect && ((_, index) => onSelect(index))}
          />
        ) : (
          view && <p class="faint">This needs a compiler's output, with its source.</p>
        )}
      </div>
    </Panel>
  );
}
