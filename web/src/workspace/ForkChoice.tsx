import { useWorkspace } from "./context";
import { setField } from "./edits";
import { useAnswer } from "./queries";

export function ForkChoice(props: { class: string }) {
  const { draft, fork, queries, dispatch } = useWorkspace();
  const name = fork.value;
  const [known] = useAnswer(queries.forks, null);
  const all = known ?? [
    { name, title: name.replace(/^./, (first) => first.toUpperCase()), note: "" },
  ];
  const typed = all.find((one) => one.name === draft.value.fork);
  return (
    <select
      class={props.class}
      aria-label="Fork"
      title={all.find((one) => one.name === name)?.note || "The fork whose rules apply"}
      value={typed?.name ?? name}
      onChange={(event) => dispatch(setField("fork", event.currentTarget.value))}
    >
      {all.map(({ name, title, note }) => (
        <option key={name} value={name} title={note || undefined}>
          {note ? `${title} (draft)` : title}
        </option>
      ))}
    </select>
  );
}

/** Which revision of the fork this is, if it is not final. */
export function ForkNote() {
  const { fork, queries } = useWorkspace();
  const [known] = useAnswer(queries.forks, null);
  const note = known?.find((one) => one.name === fork.value)?.note;
  return note ? <p class="faint fork-note">{note}</p> : null;
}
