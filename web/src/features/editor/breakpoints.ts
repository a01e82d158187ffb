/** After an edit, a breakpoint on an offset stays only if its instruction has not moved. */

import type { Hex } from "../../engine/scenario";
import type { Workspace } from "../../workspace/workspace";

function isInPlace(pc: number, old: Hex, now: Hex): boolean {
  const end = "0x".length + 2 * (pc + 1);
  // Where the size is the same, an earlier operand may differ.
  const start = old.length === now.length ? end - 2 : 0;
  return old.slice(start, end) === now.slice(start, end);
}

/** Watches the program's bytes until the function that it returns is called. */
export function dropMovedBreakpoints({ run, history, dispatch }: Workspace): () => void {
  let before = run.scenario.peek()?.program.code;
  return run.scenario.subscribe((scenario) => {
    const { past, present, future } = history.peek();
    const [old, now] = [before, scenario?.program.code];
    // What was opened, or undone, comes with breakpoints of its own.
    const wasEdited = future.length === 0 && past.at(-1)?.opened === present.opened;
    before = now;
    if (!old || !now || !wasEdited) return;
    const all = run.breakpoints.peek();
    const breakpoints = all.filter(
      (one) => !("pc" in one) || one.code !== "program" || isInPlace(one.pc, old, now),
    );
    if (breakpoints.length < all.length) dispatch({ type: "breakpoints", breakpoints });
  });
}
