import { useWorkspace } from "../../workspace/context";
import { useCallList } from "./list";

/** The functions that the code's dispatcher knows, each a click from a call. */
export function Selectors({ calldata }: { calldata: string }) {
  const list = useCallList();
  const selectors = useWorkspace().understanding.value?.selectors ?? [];
  if (selectors.length === 0) return null;
  return (
    <fieldset class="selectors">
      <legend>Functions in this code: pick one, then add its arguments</legend>
      {selectors.map(({ selector }) => (
        <button
          key={selector}
          type="button"
          class="chip mono"
          aria-pressed={calldata.startsWith(selector)}
          onClick={() => list.change("function", selector)}
        >
          {selector}
        </button>
      ))}
    </fieldset>
  );
}
