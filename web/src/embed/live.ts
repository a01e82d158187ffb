/** The real VM behind an embed. This module, like Python, is fetched only when it is needed. */

import { computed, signal } from "@preact/signals";
import { Engine } from "../engine/client";
import type { Problem } from "../engine/protocol";
import type { Draft } from "../engine/scenario";
import { withSource } from "../features/share/fragment";
import { Run } from "../workspace/run";

function describe({ message, line, column }: Problem): string {
  return line === null || /\bline \d/i.test(message)
    ? message
    : `Line ${line}, column ${column ?? 1}: ${message}`;
}

export class Live {
  readonly engine = new Engine();
  readonly run = new Run(this.engine);
  private readonly problem = signal<string | null>(null);
  private draft: Draft = {};

  readonly error = computed(() => {
    const status = this.engine.status.value;
    return status.state === "failed"
      ? `Python could not be loaded. ${status.reason}`
      : (this.problem.value ?? this.run.view.value?.limit ?? null);
  });

  /** Opens a link at its own step, or at the one that the reader has come to. */
  async open(link: string, step: number | undefined): Promise<void> {
    try {
      this.draft = (await this.engine.request("open", { text: `#${link}` })).draft;
    } catch (error) {
      this.problem.value = (error as Error).message;
      return;
    }
    const { moment } = this.draft;
    await this.load({ ...this.draft, moment: { ...moment, step: step ?? moment?.step } });
  }

  async edit(source: string): Promise<void> {
    await this.load(withSource(this.draft, source));
  }

  private async load(draft: Draft): Promise<void> {
    const loaded = await this.run.load(draft);
    const [problem] = loaded?.problems ?? [];
    this.problem.value = problem ? describe(problem) : loaded ? null : this.run.notice.peek();
  }
}
