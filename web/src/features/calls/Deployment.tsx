/** Offers to deploy creation code, and then to step through its constructor or what that leaves. */

import { Button } from "../../ui/Button";
import { withoutCalls } from "../../workspace/document";
import { edit } from "../../workspace/edits";
import { deploy, isDeployed } from "./deploying";
import { workspace } from "./state";

export function Deployment() {
  const creation = workspace.understanding.value?.creation;
  const calls = workspace.draft.value.calls ?? [];
  const isUnreadable = workspace.problems.value.some(
    ({ path }) => !path || path.startsWith("program"),
  );
  if (!creation || isUnreadable || workspace.language.value !== "evm") return null;
  const deployed = isDeployed(creation);
  if (!deployed && calls.length > 1) return null;
  const choice = (label: string, call: number) => (
    <button
      type="button"
      class="button small"
      aria-pressed={deployed && workspace.selectedCall.value === call}
      onClick={() => deploy(creation, call)}
    >
      {label}
    </button>
  );
  return (
    <div class="deployment">
      <span>Deploy and debug</span>
      {choice("Constructor", 0)}
      {choice("Deployed code", 1)}
      {deployed && (
        <Button
          label="Undo the deployment"
          icon="close"
          iconOnly
          class="quiet small"
          onClick={() => workspace.dispatch(edit(withoutCalls))}
        />
      )}
    </div>
  );
}
