/** Turns creation code into a deployment, and a call to what it leaves. */

import { effect } from "@preact/signals";
import type { Hex } from "../engine/scenario";
import { banner } from "./banner";
import { selectCall, setField } from "./edits";
import { draft, flush, problems, run } from "./store";

export const isDeployed = (creation: Hex) => !!draft.value.calls?.[0]?.data?.startsWith(creation);

/** Selects call 0, the constructor, or call 1, which goes to the deployed code. */
export async function deploy(creation: Hex, call: number): Promise<void> {
  const [first, second] = draft.peek().calls ?? [];
  if (!isDeployed(creation)) {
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
