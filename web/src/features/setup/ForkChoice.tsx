import { setField } from "../../workspace/edits";
import { fork, forks, useAnswer } from "../../workspace/queries";
import { draft, flush } from "../../workspace/store";

export function ForkChoice(props: { class: string }) {
  const name = fork.value;
  const [known] = useAnswer(forks, null);
  const all = known ?? [{ name, title: name.replace(/^./, (first) => first.toUpperCase()) }];
  const typed = all.find((one) => one.name === draft.value.fork);
  return (
    <select
      class={props.class}
      aria-label="Fork"
      title="The fork whose rules apply"
      value={typed?.name ?? name}
      onChange={(event) => {
        setField("fork", event.currentTarget.value);
        flush();
      }}
    >
      {all.map(({ name, title }) => (
        <option key={name} value={name}>
          {title}
        </option>
      ))}
    </select>
  );
}
