/** Learns about the whole run, a few milliseconds at a time, while nothing else is asked for. */

import { signal } from "@preact/signals";
import type { Engine } from "../engine/client";
import type { Survey } from "../engine/view";

/** It keeps out of the way while the user is stepping. */
const DEFERENCE_MS = 350;
const LOOK_AHEAD_MS = 120;
const REDRAW_MS = 250;
/** Steps. Such a run can be profiled at once too, so its panels are settled before it is stepped. */
export const SHORT_RUN = 5000;

export class Surveyor {
  readonly survey = signal<Survey | null>(null);
  private wanted = false;
  private recorded: Survey | null = null;
  private notBefore = 0;
  private working: Promise<void> | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly engine: Engine,
    private readonly isBusy: () => boolean,
    private readonly onLearned: () => void,
  ) {}

  /** A `recorded` survey stays on show until this one has caught up with it. */
  restart(recorded: Survey | null = null): void {
    this.survey.value = this.recorded = recorded;
    this.wanted = true;
  }

  get isBehind(): boolean {
    return this.wanted && !!this.recorded;
  }

  /** Until the next `restart`. */
  suspend(): void {
    this.wanted = false;
  }

  /** A survey gives up on a run with no end in sight, and goes on once a move has passed it. */
  hasReached(position: number): void {
    const survey = this.survey.peek();
    if (survey && !survey.more && position > survey.steps) this.wanted = true;
  }

  defer(): void {
    this.notBefore = performance.now() + DEFERENCE_MS;
  }

  wake(): void {
    const wait = this.notBefore - performance.now();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.isBusy() || this.start(REDRAW_MS, this.isBusy), wait);
  }

  /** Looks briefly for the run's end, busy or not, and does not wait on a step that is slow. */
  lookAhead(): Promise<unknown> {
    this.start(LOOK_AHEAD_MS, (survey) => survey.complete && survey.steps > SHORT_RUN);
    return Promise.race([this.working, new Promise((resolve) => setTimeout(resolve, REDRAW_MS))]);
  }

  /** Resolves when no request of its own is with the worker. */
  rested(): Promise<void> | undefined {
    return this.working;
  }

  private start(milliseconds: number, enough: (survey: Survey) => boolean): void {
    if (!this.wanted) return;
    this.working ??= this.work(performance.now() + milliseconds, enough).finally(() => {
      this.working = undefined;
    });
  }

  private async work(deadline: number, enough: (survey: Survey) => boolean): Promise<void> {
    try {
      let survey: Survey;
      do survey = await this.engine.request("survey", {});
      while (survey.more && !enough(survey) && performance.now() < deadline);
      this.wanted = survey.more;
      if (this.isBehind && survey.profiled < (this.recorded?.profiled ?? 0)) return;
      this.recorded = null;
      this.survey.value = survey;
      this.onLearned();
    } catch {
      // A move that meets the same fault reports it.
      this.wanted = false;
    }
  }
}
