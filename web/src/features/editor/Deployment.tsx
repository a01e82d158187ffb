/** Offers to deploy creation code, and then to step through its constructor or what that leaves. */

import { Button } from "../../ui/Button";
import { deploy, isDeployed } from "../../workspace/deploying";
import { withoutCalls } from "../../workspace/edits";
import { draft, edit, selectedCall, understanding } from "../../workspace/store";

export function Deployment() {
  const creation = understanding.value?.creation;
  const calls = draft.value.calls ?? [];
  if (!creation) return null;
  const deployed = isDeployed(creation);
  if (!deployed && calls.length > 1) return null;
  const choice = (label: string, call: number) => (
    <button
      type="button"
      class="button small"
      aria-pressed={deployed && selectedCall.value === call}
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
          onClick={() => edit(withoutCalls)}
        />
      )}
    </div>
  );
}
