import type { ComponentChildren } from "preact";
import { Panel } from "./Panel";
import type { PanelProps } from "./props";
import { Functions } from "./StackTrace";
import { STATEMENT_STEPS } from "./statement-steps";

interface Props extends PanelProps {
  selected?: number;
  onSelect?: (index: number) => void;
  tools?: ComponentChildren;
}

export function CallStack({ view, onMove, selected, onSelect, tools }: Props) {
  const strides = (title: string, back: boolean) => (
    <span>
      <span class="faint">{title}</span>
      {STATEMENT_STEPS.filter(({ move }) => move.back === back).map(({ name, key, move }) => (
        <button
          key={key}
          type="button"
          class="button quiet small"
          aria-label={name}
          title={`${name} (${back ? "Shift " : ""}${key.toUpperCase()})`}
          onClick={() => onMove?.(move)}
        >
          {move.stride}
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
