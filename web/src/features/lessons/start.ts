import type { Engine } from "../../engine/client";
import type { Draft } from "../../engine/scenario";
import { isEqual } from "../../workspace/document";
import type { Prepared } from "../../workspace/preparing";
import type { Workspace } from "../../workspace/workspace";

export function startLessons({ preparers, engine }: Workspace): void {
  preparers.push((draft) => prepareLesson(engine, draft));
}

/** Has Python put the notes at their steps, and seal a new exercise. */
export async function prepareLesson(engine: Engine, draft: Draft): Promise<Prepared> {
  const isUnsealed = draft.exercise && !draft.exercise.fixed;
  const hasNotes = draft.notes?.length || draft.program?.source?.includes("@note");
  if (!isUnsealed && !hasNotes) return { draft };
  const { parts, problems } = await engine.request("lesson", { draft });
  if (!parts) return { draft, problems };
  const exercise = isUnsealed
    ? { ...draft.exercise, fixed: parts.exercise?.fixed }
    : draft.exercise;
  const next = { ...draft, notes: parts.notes, exercise };
  return { draft: isEqual(draft, next) ? draft : next };
}
