import type { Hex } from "../../engine/scenario";
import { editCall } from "../../workspace/edits";
import { deploy } from "./deploying";
import { workspace } from "./state";

async function call(selector: Hex): Promise<void> {
  const creation = workspace.understanding.peek()?.creation;
  const alone = (workspace.draft.peek().calls?.length ?? 1) === 1;
  // Creation code has no functions until it has been deployed.
  if (alone && creation && creation === workspace.run.scenario.peek()?.program.code) {
    await deploy(creation, 1);
    if (workspace.selectedCall.peek() !== 1) return;
  }
  workspace.dispatch(editCall({ data: selector }));
}

/** The functions that the code's dispatcher knows, each a click from a call. */
export function Selectors({ calldata }: { calldata: string }) {
  const selectors = workspace.understanding.value?.selectors ?? [];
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
          onClick={() => call(selector)}
        >
          {selector}
        </button>
      ))}
    </fieldset>
  );
}
