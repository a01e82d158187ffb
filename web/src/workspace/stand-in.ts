/** A recording that takes Python's place while Python starts. */

import { signal } from "@preact/signals";
import type { CallListView, Move, Understanding } from "../engine/protocol";
import type { Scenario } from "../engine/scenario";
import type { Survey, View } from "../engine/view";
import { type Recording, viewAfter } from "./recording";

/** What `pyvm/view/openings.py` records. */
export interface Opening extends Recording {
  scenario: Scenario;
  understanding: Understanding | null;
  survey: Survey;
  callList?: CallListView;
}

export class StandIn {
  /** A move needs Python. Those after it wait too, so that they are made in order. */
  readonly isWaiting = signal(false);
  /** With true once Python shows the same run; with false if the run was given up. */
  end: (isTakenOver: boolean) => void = () => {};
  readonly ended = new Promise<boolean>((resolve) => {
    this.end = resolve;
  });

  constructor(readonly opening: Opening) {}

  /** Without a view, the move has to wait for `ended`. */
  viewAfter(here: number, move: Move, needsPython: boolean): View | undefined {
    const view =
      needsPython || this.isWaiting.peek() ? undefined : viewAfter(this.opening, here, move);
    this.isWaiting.value = !view;
    return view;
  }
}
