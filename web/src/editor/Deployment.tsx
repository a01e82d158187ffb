/** Offers to deploy creation code, and then to step through its constructor or what that leaves. */

import { effect } from "@preact/signals";
import type { Hex } from "../engine/scenario";
import { banner } from "../store/banner";
import { selectCall, setField, withoutCalls } from "../store/edits";
import { draft, edit, flush, problems, run, selectedCall, understanding } from "../store/store";
import { Button } from "../ui/Button";

export function Deployment() {
  const creation = understanding.value?.creation;
  const calls = draft.value.calls ?? [];
  if (!creation) return null;
  const deployed = calls[0]?.data?.startsWith(creation);
  if (!deployed && calls.length > 1) return null;
  const choice = (label: string, call: number) => (
    <button
      type="button"
      class="button small"
      aria-pressed={!!deployed && selectedCall.value === call}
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

async function deploy(creation: Hex, call: number): Promise<void> {
  const [first, second] = draft.peek().calls ?? [];
  if (!first?.data?.startsWith(creation)) {
    const { gas, caller, origin } = first ?? {};
    setField("calls", [{ kind: "deploy", data: creation, gas, caller, origin }]);
  }
  if (call === 0 || second) return selectCall(call);
  await flush();
  const created = await createdAddress();
  if (!created) return;
  setField("calls.1", { kind: "call", to: created });
  selectCall(1);
}

/** Waits for the survey to see the deployment end. Null if it fails, or the draft changes. */
function createdAddress(): Promise<Hex | null> {
  const asked = draft.peek();
  return new Promise((resolve) => {
    effect(function (this: { dispose(): void }) {
      const result = run.survey.value?.results[0];
      const abandoned = draft.value !== asked || problems.value.length > 0;
      if (!result && !abandoned) return;
      this.dispose();
      if (!abandoned && !result?.created) {
        const message = "The constructor did not succeed. It may need arguments after its code.";
        banner.value = { message, error: true };
      }
      resolve(abandoned ? null : (result?.created ?? null));
    });
  });
}
