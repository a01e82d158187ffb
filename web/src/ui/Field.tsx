import { useId } from "preact/hooks";
import { classes } from "../panels/format";
import { problemAt, setField, valueAt } from "../workspace/edits";
import { draft, run } from "../workspace/store";
import "./fields.css";

interface Props {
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
export function Field({ label, value, onInput, hint, problem, lines, wide, ...rest }: Props) {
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

type DraftFieldProps = Omit<Props, "value" | "onInput" | "problem"> & {
  path: string;
  onInput?: Props["onInput"];
};

/** A field of the draft. While it is empty it shows the default that Python took. */
export function DraftField({ path, ...rest }: DraftFieldProps) {
  const typed = valueAt(draft.value, path) as string | undefined;
  const taken = typed ? undefined : (valueAt(run.scenario.value, path) as string | undefined);
  return (
    <Field
      value={typed ?? ""}
      placeholder={taken}
      problem={problemAt(path)?.message}
      onInput={(text) => setField(path, text)}
      {...rest}
    />
  );
}
