import { useWorkspace } from "./context";
import { setField } from "./edits";
import { useAnswer } from "./queries";

export function ForkChoice(props: { class: string }) {
  const { draft, fork, queries, dispatch } = useWorkspace();
  const name = fork.value;
  const [known] = useAnswer(queries.forks, null);
  const all = known ?? [{ name, title: name.replace(/^./, (first) => first.toUpperCase()) }];
  const typed = all.find((one) => one.name === draft.value.fork);
  return (
    <select
      class={props.class}
      aria-label="Fork"
      title="The fork whose rules apply"
      value={typed?.name ?? name}
      onChange={(event) => dispatch(setField("fork", event.currentTarget.value))}
    >
      {all.map(({ name, title }) => (
        <option key={name} value={name}>
          {title}
        </option>
      ))}
    </select>
  );
}
