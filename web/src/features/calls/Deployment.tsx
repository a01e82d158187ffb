/** Offers to deploy creation code, and then to step through its constructor or what that leaves. */

import { Button } from "../../ui/Button";
import { useWorkspace } from "../../workspace/context";
import { isDeployment, useCallList } from "./list";

export function Deployment() {
  const workspace = useWorkspace();
  const list = useCallList();
  const creation = workspace.understanding.value?.creation;
  const isUnreadable = workspace.problems.value.some(
    ({ path }) => !path || path.startsWith("program"),
  );
  if (!creation || isUnreadable || workspace.language.value !== "evm") return null;
  const deployment = list.view.value?.editorDeployment ?? null;
  const isDeployed = deployment !== null;
  if (!isDeployed && list.calls.value.length > 1) return null;
  return (
    <div class="deployment">
      <span>Deploy and debug</span>
      <button
        type="button"
        class="button small"
        aria-pressed={workspace.selectedCall.value === deployment}
        onClick={() => list.change("constructor")}
      >
        Constructor
      </button>
      <button
        type="button"
        class="button small"
        aria-pressed={isDeployed && !isDeployment(list.selected.value)}
        onClick={() => list.change("deployedCode")}
      >
        Deployed code
      </button>
      {isDeployed && (
        <Button
          label="Undo the deployment"
          icon="close"
          iconOnly
          class="quiet small"
          onClick={() => list.change("undeploy")}
        />
      )}
    </div>
  );
}
