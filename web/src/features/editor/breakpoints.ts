/** After an edit, a breakpoint on an offset stays only if its instruction has not moved. */

import { effect } from "@preact/signals";
import type { Hex } from "../../engine/scenario";
import { onOpen, run, setBreakpoints } from "../../workspace/store";

/** The program's bytes before the typing that Python has yet to read. */
let before: Hex | undefined;

export function checkOffsetsOnceRead(): void {
  before ??= run.scenario.peek()?.program.code;
}

function isInPlace(pc: number, old: Hex, now: Hex): boolean {
  const end = "0x".length + 2 * (pc + 1);
  // Where the size is the same, an earlier operand may differ.
  const start = old.length === now.length ? end - 2 : 0;
  return old.slice(start, end) === now.slice(start, end);
}

onOpen(() => {
  before = undefined;
});

effect(() => {
  const [old, now] = [before, run.scenario.value?.program.code];
  before = undefined;
  if (!old || !now) return;
  const all = run.breakpoints.peek();
  const kept = all.filter(
    (one) => !("pc" in one) || one.code !== "program" || isInPlace(one.pc, old, now),
  );
  if (kept.length < all.length) setBreakpoints(kept);
});
