import { useId } from "preact/hooks";
import { classes } from "./classes";
import "./fields.css";

export interface FieldProps {
  label: string;
  value: string;
  onInput: (text: string) => void;
  placeholder?: string;
  hint?: string;
  problem?: string;
  /** Takes several lines, so that pasted line breaks stay as they are. */
  lines?: number;
  wide?: boolean;
  autofocus?: boolean;
  /** The id of a list of suggestions. */
  list?: string;
}

/** A text box with its label, and under it a hint or its own mistake. */
export function Field({ label, value, onInput, hint, problem, lines, wide, ...rest }: FieldProps) {
  const id = useId();
  const box = {
    ...rest,
    id,
    value,
    class: "input mono",
    spellcheck: false,
    autocomplete: "off",
    autocapitalize: "off" as const,
    "aria-invalid": !!problem,
    "aria-describedby": problem || hint ? `${id}-note` : undefined,
    onInput: (event: Event) => onInput((event.currentTarget as HTMLInputElement).value),
  };
  return (
    <div class={classes("field", wide && "wide")}>
      <label for={id}>{label}</label>
      {lines ? <textarea {...box} rows={lines} /> : <input type="text" {...box} />}
      {(problem || hint) && (
        <p
          key={!problem}
          id={`${id}-note`}
          class={problem ? "bad" : "faint"}
          role={problem ? "alert" : undefined}
        >
          {problem ?? hint}
        </p>
      )}
    </div>
  );
}
