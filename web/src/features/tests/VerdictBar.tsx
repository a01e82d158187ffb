/** The verdict of the test on show, which follows each edit. */

import { useEffect } from "preact/hooks";
import { Verdict } from "../../panels/Verdict";
import { useWorkspace } from "../../workspace/context";
import { isEqual } from "../../workspace/document";
import { goToNote } from "../../workspace/tours";
import { useTestVerdict } from "../../workspace/useTestVerdict";
import { attempt, isSameText, keyOnShow, noteStatus, runs } from "./running";

export function VerdictBar() {
  const workspace = useWorkspace();
  const { engine, history, run, unread, problems } = workspace;
  const { draft, opened } = history.value.present;
  void attempt.value; // its end is when a run's verdict is known
  const ran = runs.get(opened);
  const isAsRun =
    isSameText(draft, opened.draft) &&
    (["calls", "accounts", "block", "fork"] as const).every((part) =>
      isEqual(draft[part], opened.draft[part]),
    ) &&
    isEqual(draft.program?.compiler, opened.draft.program?.compiler);
  const known = isAsRun ? ran?.verdict : undefined;
  const isRead = !unread.value && problems.value.length === 0;
  // The test ran before solc had found the symbols, which may settle its line.
  const isAsked = isRead && (!known || known.isInDoubt);
  const { answer, error } = useTestVerdict(engine, isAsked ? run.scenario.value : null);
  const verdict =
    known && answer?.place
      ? { ...known, place: answer.place, step: answer.step }
      : (known ?? answer);
  const key = keyOnShow(opened);
  useEffect(() => {
    if (key && verdict) noteStatus(opened, key, verdict.status);
  }, [verdict, key]);
  return (
    <Verdict
      title={draft.title}
      verdict={verdict}
      onGo={(call, step) => goToNote(workspace, { call, step })}
    >
      {error ?? (isRead || unread.value ? "Running…" : "It runs once the mistake is mended.")}
    </Verdict>
  );
}
