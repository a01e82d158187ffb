import { useWorkspace } from "../../workspace/context";
import { isOutlineChosen, showsOutline } from "./start";

export function OutlineButton() {
  const isShown = showsOutline(useWorkspace());
  return (
    <button
      type="button"
      class="button quiet small"
      title="What this code offers, a search, and its graph"
      aria-pressed={isShown}
      onClick={() => {
        isOutlineChosen.value = !isShown;
      }}
    >
      Outline
    </button>
  );
}
