/** The way that a run takes through a graph, at any step of it. */

import type { BlockVisit } from "../../engine/protocol";

export class Path {
  /** The steps at which each block is entered, by its first pc. */
  readonly entered = new Map<number, number[]>();
  /** The steps at which each block is left, by its last pc. */
  readonly left = new Map<number, number[]>();
  private readonly firstTaken = new Map<string, number>();
  private readonly steps: number[];

  constructor(visits: BlockVisit[]) {
    this.steps = visits.map((visit) => visit.step);
    for (const { step, pc, fromStep, fromPc } of visits) {
      append(this.entered, pc, step);
      if (fromStep === null || fromPc === null) continue;
      append(this.left, fromPc, fromStep);
      if (!this.firstTaken.has(`${fromPc} ${pc}`)) this.firstTaken.set(`${fromPc} ${pc}`, step);
    }
  }

  /** The last step up to this one at which a block was entered. Marks change only with that. */
  lastEntry(position: number): number {
    return this.steps.findLast((step) => step <= position) ?? -1;
  }

  hasEntered(pc: number, position: number): boolean {
    return (this.entered.get(pc)?.[0] ?? Infinity) <= position;
  }

  hasTaken(fromPc: number, pc: number, position: number): boolean {
    return (this.firstTaken.get(`${fromPc} ${pc}`) ?? Infinity) <= position;
  }
}

/** The latest of the steps that is behind us, or else the first to come. */
export const nearest = (steps: number[] | undefined, position: number) =>
  steps?.findLast((step) => step <= position) ?? steps?.[0];

function append(lists: Map<number, number[]>, key: number, step: number): void {
  if (!lists.get(key)?.push(step)) lists.set(key, [step]);
}
