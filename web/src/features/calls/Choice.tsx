import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

/** The value of the last choice of a list. No name has a space in it. */
export const OTHER = "some other";

interface ChoiceProps {
  label: string;
  value: string;
  offered: string[];
  problem?: string;
  onChoose: (value: string) => void;
  /** Options to put after those offered. */
  children: ComponentChildren;
}

/** A labelled select. A value that is no longer offered stays on show. */
export function Choice({ label, value, offered, problem, onChoose, children }: ChoiceProps) {
  const id = useId();
  const isGone = value && value !== OTHER && !offered.includes(value);
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        class="input mono"
        value={value}
        aria-invalid={!!problem}
        onChange={(event) => onChoose(event.currentTarget.value)}
      >
        {[...new Set(isGone ? [value, ...offered] : offered)].map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
        {children}
      </select>
      {problem && (
        <p class="bad" role="alert">
          {problem}
        </p>
      )}
    </div>
  );
}
