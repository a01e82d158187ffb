import type { Hex } from "../../engine/scenario";
import { deploy } from "../../workspace/deploying";
import { editCall } from "../../workspace/edits";
import { draft, flush, run, selectedCall, understanding } from "../../workspace/store";

async function call(selector: Hex): Promise<void> {
  const creation = understanding.peek()?.creation;
  const alone = (draft.peek().calls?.length ?? 1) === 1;
  // Creation code has no functions until it has been deployed.
  if (alone && creation && creation === run.scenario.peek()?.program.code) {
    await deploy(creation, 1);
    if (selectedCall.peek() !== 1) return;
  }
  editCall({ data: selector });
  flush();
}

/** The functions that the code's dispatcher knows, each a click from a call. */
export function Selectors({ calldata }: { calldata: string }) {
  const selectors = understanding.value?.selectors ?? [];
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
