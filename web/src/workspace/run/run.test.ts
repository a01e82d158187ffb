import { signal } from "@preact/signals";
import { expect, test, vi } from "vitest";
import type { Engine } from "../../engine/client";
import type { Move } from "../../engine/protocol";
import { Run } from "./run";

vi.stubGlobal("requestAnimationFrame", () => {});

/** Opens at step 5 of a run with no end. Each slice of a move takes one step. */
async function slowRun() {
  let [position, goal] = [0, 0];
  async function request(op: string, { move }: { move?: Move }) {
    await new Promise((resolve) => setTimeout(resolve));
    if (op === "load") return { scenario: { moment: { step: 5, breakpoints: [] } } };
    if (move) goal = move.to === "position" ? move.position : Infinity;
    const moving = (!!move || op === "resume") && ++position < goal;
    return { position, moving, view: { position } };
  }
  const engine = { status: signal({ state: "ready" }), request, interrupt() {} };
  const run = new Run(engine as unknown as Engine);
  await run.load({});
  return run;
}

test("rest lets a run come to the step at which it opens", async () => {
  const run = await slowRun();
  await run.rest();
  expect(run.position.value).toBe(5);
});

test("rest stops a Run that has only just been asked for", async () => {
  const run = await slowRun();
  await run.settled();
  const move = run.move({ to: "continue" });
  await Promise.all([run.rest(), move]);
  expect(run.running.value).toBe(false);
});
