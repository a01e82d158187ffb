/** Drives one run in the worker: loads it, moves through it and keeps its view up to date. */

import { batch, computed, signal } from "@preact/signals";
import { type Engine, WorkerReplaced } from "../../engine/client";
import type { Loaded, Move, Progress } from "../../engine/protocol";
import type { Breakpoint, Draft, Scenario } from "../../engine/scenario";
import type { ListName, View, Windows } from "../../engine/view";
import { coin } from "../../panels/format";
import { nextPaint } from "../../ui/paint";
import { Handover } from "./handover";
import { Neighbours } from "./neighbours";
import { Profiler, SHORT_RUN } from "./profiler";
import { type Recording, viewAfter } from "./recording";
import { TaskQueue } from "./task-queue";

const LISTS: ListName[] = ["program", "stack", "memory", "storage", "balances", "logs", "calls"];

/** Breakpoints name the editor's hex or mnemonics by this file number. */
export const BYTECODE_FILE = -1;

/** Between two showings of a long move's progress. Painting it takes processor time from the move. */
const PROGRESS_MS = 150;
/** How long Python may work unseen behind a recording, before its progress is shown. */
const CATCH_UP_MS = 3000;

/** Single steps are never dropped, so that each of several quick clicks counts. */
const isSingle = (move: Move) => move.to === "step" || move.to === "back";

const moveTo = (step: number | "end"): Move =>
  step === "end" ? { to: "end" } : { to: "position", position: step };

export class Run {
  /** The last scenario that loaded. Its `moment` is where it began: see `snapshot`. */
  readonly scenario = signal<Scenario | null>(null);
  readonly view = signal<View | null>(null);
  /** Ahead of the view's during a long move. */
  readonly position = signal(0);
  readonly breakpoints = signal<Breakpoint[]>([]);
  /** The document's. The run only hands them on, in `snapshot`. */
  readonly watches = signal<string[]>([]);
  /** Why a move went nowhere, or why the worker was replaced. */
  readonly notice = signal<string | null>(null);
  /** A scenario has loaded, and the view is still that of the one before. */
  readonly arriving = signal(false);
  /** What a long move is doing, while the view is still that of the step where it began. */
  readonly activity = signal<string | null>(null);
  /** Stands for the Play that is going on. */
  private readonly playback = signal<object | null>(null);
  readonly playing = computed(() => !!this.playback.value);
  /** Steps a second, for `play`. */
  readonly speed = signal(2);
  private readonly longMoves = signal(0);
  readonly running = computed(() => this.playing.value || this.longMoves.value > 0);
  readonly profile;
  /** While it has a recording, the scenario, the view and the profile are that one's. */
  readonly handover = new Handover();

  private readonly profiler: Profiler;
  private readonly queue: TaskQueue;
  private readonly neighbours;
  private readonly windows: Windows = {};
  /** Aborted to give up the long moves that were asked for so far. */
  private cancellation = new AbortController();
  /** The move in hand is looking for something, so the next move takes its place. */
  private searching = false;
  /** The last move that was asked for is to a given step. */
  private isSeeking = false;
  private isRedrawQueued = false;
  /** Workers lost since one was last restored. */
  private losses = 0;

  constructor(private readonly engine: Engine) {
    for (const list of LISTS) this.windows[list] = { start: 0, count: 40 };
    this.queue = new TaskQueue({
      ready: () => this.profiler.rested(),
      // A step that is slow to end has the worker replaced.
      onImpatient: () => engine.interrupt(),
      onError: (error) => this.report(error),
      onIdle: () => this.profiler.wake(),
    });
    this.profiler = new Profiler(
      engine,
      () => this.queue.isBusy,
      () => this.redraw(),
    );
    this.neighbours = new Neighbours(
      this.queue,
      () => this.view.peek(),
      async (position) =>
        (await engine.request("viewAt", { position, windows: this.following() })).view,
    );
    this.profile = this.profiler.profile;
    engine.onReplaced = (replaced) => {
      this.queue.gate = this.restore(replaced);
    };
    this.view.subscribe((view) => {
      if (view) coin.value = view.coin;
      if (view?.wantedNames) this.addNames(view.wantedNames).catch(() => {});
    });
  }

  /** Brings Python these pieces of the table of common names. False if they could not be had. */
  async addNames(wanted: string[]): Promise<boolean> {
    const { addPieces } = await import("../../engine/name-table");
    const added = await addPieces(this.engine, wanted);
    if (added) this.refresh();
    return added;
  }

  /** Gives a recording's view of a step, if it has that, and Python has not started yet. */
  recordedView(recording: Recording, step: number | "end" = 0): View | undefined {
    const isStarting = this.engine.status.peek().state !== "ready" && !this.isLive();
    return isStarting ? viewAfter(recording, 0, moveTo(step)) : undefined;
  }

  /** Clears any other recording away, and shows this one until a `load` has caught up, if it can. */
  showRecording(recording?: Recording, step?: number | "end"): boolean {
    const old = this.handover.recording.peek();
    if (old && old === recording) return true;
    const view = recording && this.recordedView(recording, step);
    const shown = view && recording;
    if (!old && !shown) return false;
    this.stop();
    this.profiler.suspend();
    batch(() => {
      if (shown) this.handover.begin(shown);
      else this.handover.end(false);
      this.scenario.value = shown?.scenario ?? null;
      this.profile.value = shown?.profile ?? null;
      this.view.value = view ?? null;
      this.position.value = view?.position ?? 0;
    });
    return !!shown;
  }

  /** Has Python load a draft. Resolves once it is read; the move to its moment then goes on. */
  async load(draft: Draft): Promise<Loaded | undefined> {
    const recording = this.handover.recording.peek();
    if (!recording) this.stop();
    this.notice.value = null;
    return this.queue.add(async () => {
      const loading = this.engine.request("load", { draft });
      // If it fails, so does the move after it, which says why.
      if (draft.moment?.step && !recording) this.engine.request("launch", {}).catch(() => {});
      const loaded = await loading;
      const { scenario } = loaded;
      const shown = this.handover.recording.peek();
      // Any other recording is of a later document, whose own load is still to come.
      if (scenario && shown && shown === recording) {
        this.queue.add(() => this.takeOver(shown, scenario));
      } else if (scenario && !shown) {
        this.losses = 0;
        this.profiler.restart();
        this.begin(scenario);
      }
      return loaded;
    }, true);
  }

  /** Makes a move, after those asked for before. A seek takes the place of the long moves before it. */
  move(move: Move): Promise<void> {
    this.playback.value = null;
    this.notice.value = null;
    if (move.to === "position" || this.searching) this.cancelLongMoves();
    return this.travel(move);
  }

  /** Steps at `speed` as far as a stop, the end or `until`. At the end, it starts again `from`. */
  async play({
    from = 0,
    until = Infinity,
  }: {
    from?: number;
    until?: number;
  } = {}): Promise<void> {
    const playback = {};
    if (this.searching) this.cancelLongMoves();
    this.notice.value = null;
    this.playback.value = playback;
    if (!this.handover.recording.peek()) await this.settled();
    let move: Move = this.view.peek()?.done ? moveTo(from) : { to: "step" };
    for (; this.playback.peek() === playback; move = { to: "step" }) {
      const beat = new Promise((resolve) => setTimeout(resolve, 1000 / this.speed.peek()));
      await this.travel(move);
      const view = this.view.peek();
      const isOver = !view || view.done || view.limit || view.stop || view.position >= until;
      if (isOver && this.playback.peek() === playback) this.playback.value = null;
      await beat;
    }
  }

  pause(): void {
    if (this.longMoves.peek() > 0 || this.queue.isBusy) this.engine.interrupt();
    this.stop();
  }

  /** Stops Play or a search, but lets a move to a given step get there. */
  rest(): Promise<void> {
    if (this.playing.peek() || !this.isSeeking) this.pause();
    return this.settled();
  }

  setBreakpoints(breakpoints: Breakpoint[]): void {
    this.breakpoints.value = breakpoints;
    if (!this.isLive()) return;
    // Not queued, so that a Run in progress heeds them.
    this.engine.request("breakpoints", { breakpoints }).catch((error) => this.report(error));
    this.neighbours.clear();
    this.redraw();
  }

  /** Notes which rows a list wants, and fetches them if it lacks some that are in view. */
  readonly setWindow = (list: ListName, start: number, count: number, lacking: boolean): void => {
    this.windows[list] = { start, count };
    if (lacking) this.redraw();
  };

  /** The scenario at this very step, with its breakpoints: what a link should carry. */
  snapshot(): Scenario | null {
    const scenario = this.scenario.value;
    if (!scenario) return null;
    const step = this.view.value?.position ?? 0;
    const moment = { call: scenario.moment.call, step, breakpoints: this.breakpoints.value };
    const watches = this.watches.value;
    return { ...scenario, moment: watches.length > 0 ? { ...moment, watches } : moment };
  }

  /** Resolves when all that was asked for so far is done. */
  async settled(): Promise<void> {
    await this.handover.ended();
    await this.queue.done;
  }

  private isLive(): boolean {
    return !!this.scenario.peek() && !this.handover.recording.peek();
  }

  private stop(): void {
    this.playback.value = null;
    this.cancelLongMoves();
  }

  private cancelLongMoves(): void {
    this.cancellation.abort();
    this.cancellation = new AbortController();
  }

  private begin(scenario: Scenario): void {
    const { step, breakpoints } = scenario.moment;
    const starting = !this.scenario.peek();
    batch(() => {
      this.scenario.value = scenario;
      this.breakpoints.value = breakpoints;
      this.arriving.value = true;
    });
    this.travel(moveTo(step));
    // A short run is profiled at once, so that its timeline is whole from the start. When the page
    // is starting, the first step matters more.
    this.queue
      .add(async () => starting || this.position.peek() > SHORT_RUN || this.profiler.lookAhead())
      .then(() => {
        if (this.scenario.peek() === scenario) this.arriving.value = false;
      });
  }

  /**
   * Brings Python to the step on show and profiles the run, unseen, so that nothing changes when
   * its answers replace the recording's.
   */
  private async takeOver(recording: Recording, scenario: Scenario): Promise<void> {
    const { engine, handover, profiler } = this;
    const here = () => moveTo(this.position.peek());
    const isShown = () => handover.recording.peek() === recording;
    const deadline = performance.now() + CATCH_UP_MS;
    const hasTime = () => isShown() && performance.now() < deadline;
    let { moving } = await engine.request("move", { move: here(), windows: {} });
    while (moving && hasTime()) ({ moving } = await engine.request("resume", { windows: {} }));
    if (isShown()) profiler.restart(recording.profile);
    while (profiler.isBehind && hasTime() && handover.phase.peek() !== "waiting") {
      await profiler.lookAhead();
    }
    if (!isShown()) return;
    const breakpoints = this.breakpoints.peek();
    engine.request("breakpoints", { breakpoints }).catch((error) => this.report(error));
    batch(() => {
      handover.end(true);
      this.scenario.value = scenario;
      this.longMoves.value += Number(moving);
    });
    await this.drive(here(), this.cancellation.signal).finally(() => {
      this.longMoves.value -= Number(moving);
    });
  }

  /** Makes a move: in the recording, from a view that was fetched ahead, or else in Python. */
  private async travel(move: Move): Promise<void> {
    const { signal } = this.cancellation;
    const long = !isSingle(move);
    this.isSeeking = move.to === "position";
    if (this.handover.recording.peek()) {
      const mayStop = this.playing.peek() || (long && move.to !== "position");
      const needsPython = mayStop && this.breakpoints.peek().length > 0;
      const view = this.handover.answer(this.position.peek(), move, needsPython);
      if (view) return this.showView(view);
      if (!(await this.handover.ended())) return;
    }
    const direction = move.to === "back" ? -1 : 1;
    const known = long ? undefined : this.showNeighbour(direction);
    if (long) this.longMoves.value++;
    else this.profiler.defer();
    await this.queue.add(async () => {
      if (!this.scenario.peek()) return;
      if (long && signal.aborted) this.redraw();
      else if (!known) await this.drive(move, signal);
      // The worker only has to catch up, unless a new one has been put in place meanwhile.
      else if (this.view.peek() === known) await this.engine.request("move", { move, windows: {} });
    }, !long);
    nextPaint().then(() => this.neighbours.fetch(direction));
    this.searching = false;
    this.activity.value = null;
    if (long) this.longMoves.value--;
  }

  private showNeighbour(direction: number): View | undefined {
    const here = this.view.peek();
    const there = here && this.neighbours.beside(here, direction);
    if (!here || !there) return;
    this.showView(there);
    this.neighbours.keep(here);
    return there;
  }

  /** Makes a move in slices, until it ends or is given up. */
  private async drive(move: Move, signal: AbortSignal): Promise<void> {
    let progress = await this.engine.request("move", { move, windows: this.following() });
    let shownAt = -Infinity;
    while (progress.moving) {
      this.searching = !isSingle(move) && move.to !== "position";
      if (performance.now() - shownAt > PROGRESS_MS) {
        shownAt = performance.now();
        this.show(progress);
        this.arriving.value = false;
      }
      const op = signal.aborted ? "view" : "resume";
      progress = await this.engine.request(op, { windows: this.following() });
    }
    this.show(progress);
  }

  /** Fetches the view and the profile again, after Python has learned something, such as a name. */
  refresh(): void {
    this.redraw();
    this.queue.add(async () => {
      if (this.profile.peek()) this.profile.value = await this.engine.request("profile", {});
    });
  }

  private redraw(): void {
    if (this.isRedrawQueued || !this.isLive()) return;
    this.isRedrawQueued = true;
    this.queue.add(async () => {
      this.isRedrawQueued = false;
      this.show(await this.engine.request("view", { windows: this.windows }));
    });
  }

  private following(): Windows {
    const entries = Object.entries(this.windows);
    return Object.fromEntries(entries.map(([list, span]) => [list, { ...span, follow: true }]));
  }

  private showView(view: View): void {
    this.show({ moving: false, position: view.position, view, notice: null });
  }

  private show(progress: Progress): void {
    this.neighbours.clear();
    batch(() => {
      this.position.value = progress.position;
      this.activity.value = progress.moving ? (progress.activity ?? "Running") : null;
      // A notice without a view says why the call cannot start.
      if (progress.view || (progress.notice && !progress.moving)) this.view.value = progress.view;
      if (progress.notice) this.notice.value = progress.notice;
    });
    this.profiler.hasReached(progress.position);
  }

  private report(error: unknown): void {
    this.playback.value = null;
    if (error instanceof WorkerReplaced) return;
    this.notice.value = error instanceof Error ? error.message : String(error);
  }

  /** Brings a new worker to the step on show; if that kills it too, to step 0; then nowhere. */
  private async restore(replaced: WorkerReplaced): Promise<void> {
    const scenario = this.snapshot();
    // A worker that is lost while it catches up leaves nothing to check the recording.
    this.showRecording();
    this.stop();
    this.neighbours.clear();
    this.notice.value = replaced.message;
    // Looking ahead would meet the same step again.
    this.profiler.suspend();
    if (!scenario || ++this.losses > 2) return;
    const position = this.losses === 1 ? Number(scenario.moment.step) : 0;
    this.arriving.value = true;
    try {
      await this.engine.request("load", { draft: scenario });
      await this.drive({ to: "position", position }, this.cancellation.signal);
      this.losses = 0;
    } catch (error) {
      this.report(error);
      // The worker after this one is being restored, and what waits has to wait for that.
      if (error instanceof WorkerReplaced) await this.queue.gate;
    }
    this.arriving.value = false;
  }
}
