/** The switch between the real code and its debug build, and whether the two do the same. */

import { useEffect, useState } from "preact/hooks";
import type { DebugCheck } from "../../engine/protocol";
import type { Draft } from "../../engine/scenario";
import { Button } from "../../ui/Button";
import { useWorkspace } from "../../workspace/context";
import { withMoment } from "../../workspace/document";
import { edit } from "../../workspace/edits";
import type { Workspace } from "../../workspace/workspace";
import { progress, wantedDownload } from "./progress";
import "./project.css";

export function DebugBuild() {
  const workspace = useWorkspace();
  const isOn = !!workspace.draft.value.debugBuild;
  const [isSwitching, setSwitching] = useState(false);
  const check = useCheck(workspace, isOn);
  function turn(on: boolean, isExact = false) {
    setSwitching(true);
    switchBuild(workspace, on, isExact)
      .catch((error) => {
        const wanted = wantedDownload.peek();
        if (wanted) wantedDownload.value = { ...wanted, retry: () => turn(on, isExact) };
        else workspace.showError(error);
      })
      .finally(() => setSwitching(false));
  }
  const hasErrors = workspace.draft.value.artifacts?.some((one) => one.debug?.error);
  return (
    <div class="project-bar debug-build">
      <label>
        <input
          type="checkbox"
          role="switch"
          aria-checked={isOn}
          checked={isOn !== isSwitching}
          aria-busy={isSwitching}
          onChange={() => isSwitching || turn(!isOn)}
        />
        Debug build
      </label>
      {!isOn && <span class="faint">Shows every variable, from the same source unoptimised.</span>}
      {isOn && (
        <span role="status" class={check && !check.isSame ? "warning" : "faint"}>
          {check ? [check.sentence, ...check.notes].join(" ") : "Checking it against the real run…"}
          {check?.isSame && " A call's gas is the real build's; gas within a call is not."}
        </span>
      )}
      {check?.step != null && (
        <Button
          label="Go to where they part"
          class="small"
          onClick={() => workspace.move({ to: "position", position: check.step ?? 0 })}
        />
      )}
      {check && hasErrors && (
        <Button label="Try the build's own solc" class="small" onClick={() => turn(true, true)} />
      )}
    </div>
  );
}

function useCheck({ engine, run, unread }: Workspace, isOn: boolean): DebugCheck | null {
  const [check, setCheck] = useState<DebugCheck | null>(null);
  const scenario = unread.value || run.handover.recording.value ? null : run.scenario.value;
  useEffect(() => {
    let isCurrent = true;
    async function ask() {
      while (isCurrent) {
        const reply = await engine.request("checkBuild", {});
        if (reply.check && isCurrent) return setCheck(reply.check);
      }
    }
    setCheck(null);
    if (isOn && scenario?.debugBuild) {
      ask().catch(({ message }) => {
        if (isCurrent) setCheck({ isSame: null, sentence: message, step: null, notes: [] });
      });
    }
    return () => {
      isCurrent = false;
    };
  }, [isOn, scenario]);
  return isOn ? check : null;
}

/** Compiles what is needed, and reopens the run at the same place in the source. */
async function switchBuild(workspace: Workspace, on: boolean, isExact: boolean): Promise<void> {
  const { engine } = workspace;
  await workspace.read();
  await workspace.run.rest();
  const before = workspace.draft.peek();
  const artifacts = before.artifacts?.map((one) =>
    one.debug?.error ? { ...one, debug: undefined } : one,
  );
  let draft: Draft = { ...before, artifacts, debugBuild: on || undefined };
  if (on) ({ draft } = await (await import("./recompiling")).recompiled(engine, draft, isExact));
  wantedDownload.value = null;
  progress.value = "Finding this place in the other build…";
  try {
    let { step } = await engine.request("placeInBuild", { draft });
    while (step === null) ({ step } = await engine.request("placeInBuild", { draft: null }));
    const changed = withMoment(draft, { step });
    if (workspace.draft.peek() === before) workspace.dispatch(edit(() => changed));
  } finally {
    progress.value = null;
  }
}
