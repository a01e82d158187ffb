/** The real VM behind an embed. This module, like Python, is fetched only when it is needed. */

import { computed, signal } from "@preact/signals";
import { Engine } from "../engine/client";
import type { Problem } from "../engine/protocol";
import type { Draft } from "../engine/scenario";
import { prepareLesson } from "../features/lessons/start";
import { draftAt } from "../features/share/fragment";
import { Run } from "../workspace/run";
import { type Edits, withEdits } from "./edited-link";

function describe({ message, line, column, path }: Problem): string {
  // An exercise has these fields beside its code.
  if (/^calls\b.*\.data$/.test(path)) return `Calldata: ${message}`;
  if (/^calls\b.*\.value$/.test(path)) return `Value: ${message}`;
  return line === null || /\bline \d/i.test(message)
    ? message
    : `Line ${line}, column ${column ?? 1}: ${message}`;
}

export class Live {
  readonly engine = new Engine();
  readonly run = new Run(this.engine);
  private readonly problem = signal<string | null>(null);
  /** What the link holds, once Python has read it. */
  draft: Draft = {};

  readonly error = computed(() => {
    const status = this.engine.status.value;
    return status.state === "failed"
      ? `Python could not be loaded. ${status.reason}`
      : (this.problem.value ?? this.run.view.value?.limit ?? null);
  });

  constructor() {
    this.engine.start();
  }

  /** Opens a link at its own step, or at the one that the reader has come to. */
  async open(link: string, step: number | undefined): Promise<void> {
    try {
      // The & keeps a full stop that ends the code from being taken for a sentence's.
      this.draft = await draftAt(this.engine, `#${link}&`);
      // Its notes are anchored, and its exercise sealed, before the reader can change anything.
      this.draft = (await prepareLesson(this.engine, this.draft)).draft;
    } catch (error) {
      this.problem.value = (error as Error).message;
      return;
    }
    const { moment } = this.draft;
    await this.load({ ...this.draft, moment: { ...moment, step: step ?? moment?.step } });
  }

  async edit(edits: Edits): Promise<void> {
    await this.load(withEdits(this.draft, edits));
  }

  private async load(draft: Draft): Promise<void> {
    const prepared = await prepareLesson(this.engine, draft);
    const loaded = await this.run.load(prepared.draft);
    const [problem] = [...(loaded?.problems ?? []), ...(prepared.problems ?? [])];
    this.problem.value = problem ? describe(problem) : loaded ? null : this.run.notice.peek();
  }
}
