/** Turns creation code into a deployment, and a call to what it leaves. */

import { effect } from "@preact/signals";
import type { Hex } from "../../engine/scenario";
import { withoutCalls, withValue } from "../../workspace/document";
import { setField } from "../../workspace/edits";
import type { Prepare } from "../../workspace/preparing";
import { workspace } from "./state";

export const isDeployed = (creation: Hex) =>
  !!workspace.draft.value.calls?.[0]?.data?.startsWith(creation);

/** Selects call 0, the constructor, or call 1, which goes to the deployed code. */
export async function deploy(creation: Hex, call: number): Promise<void> {
  const [first, second] = workspace.draft.peek().calls ?? [];
  if (!isDeployed(creation)) {
    const { gas, caller, origin } = first ?? {};
    workspace.dispatch(
      setField("calls", [{ kind: "deploy", data: creation, gas, caller, origin }]),
    );
  }
  if (call === 0 || second) return workspace.dispatch({ type: "select", call });
  await workspace.read();
  const created = await createdAddress();
  if (!created) return;
  const called = withValue(workspace.draft.peek(), "calls.1", { kind: "call", to: created });
  workspace.dispatch({ type: "amend", draft: called });
  workspace.dispatch({ type: "select", call: 1 });
}

/** Waits for the survey to see the deployment end. Null if it fails, or the draft changes. */
function createdAddress(): Promise<Hex | null> {
  const asked = workspace.draft.peek();
  return new Promise((resolve) => {
    effect(function (this: { dispose(): void }) {
      const result = workspace.run.survey.value?.results[0];
      const abandoned = workspace.draft.value !== asked || workspace.problems.value.length > 0;
      if (!result && !abandoned) return;
      this.dispose();
      if (!abandoned && !result?.created) {
        const message = "The constructor did not succeed. It may need arguments after its code.";
        workspace.banner.value = { message, error: true };
      }
      resolve(abandoned ? null : (result?.created ?? null));
    });
  });
}

/** Keeps a deployment of the editor's creation code in step with edits to that code. */
export function followCreation(): Prepare {
  /** The editor's creation code, as of the last good run that deployed it. */
  let deployed: Hex | undefined;
  effect(() => {
    if (workspace.unread.value || workspace.problems.value.length > 0) return;
    const creation = workspace.understanding.value?.creation;
    deployed = creation && isDeployed(creation) ? creation : undefined;
  });
  workspace.leaveListeners.push(() => {
    deployed = undefined;
  });
  return async (draft) => {
    const [old, first] = [deployed, draft.calls?.[0]];
    if (!old || first?.form || !first?.data?.startsWith(old)) return { draft };
    const { scenario, understanding } = await workspace.engine.request("check", { draft });
    const creation = understanding?.creation;
    if (!scenario || creation === old) return { draft };
    if (creation)
      return { draft: withValue(draft, "calls.0.data", creation + first.data.slice(old.length)) };
    const announce = "This is no longer creation code, so its deployment and calls were removed.";
    return { draft: withoutCalls(draft), announce };
  };
}
