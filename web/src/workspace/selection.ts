/** The function of the call stack that is on show. Any move goes back to the innermost. */

import { computed, signal } from "@preact/signals";
import type { Engine } from "../engine/client";
import type { VariableRow } from "../engine/view";
import type { Run } from "./run";

interface Choice {
  position: number;
  scenario: unknown;
  index: number;
  variables?: VariableRow[];
}

export class Selection {
  private readonly choice = signal<Choice | null>(null);
  private readonly current = computed(() => {
    const choice = this.choice.value;
    const isHere = choice?.position === this.run.view.value?.position;
    return isHere && choice?.scenario === this.run.scenario.value ? choice : null;
  });

  /** How many callers out from the innermost. */
  readonly index = computed(() => this.current.value?.index ?? 0);
  readonly function = computed(() => this.run.view.value?.solidity?.functions[this.index.value]);
  readonly source = computed(() =>
    this.index.value > 0 ? this.function.value?.source : this.run.view.value?.source,
  );
  /** None while those of a caller are being fetched. */
  readonly variables = computed(() => {
    const own = this.index.value === 0 ? this.run.view.value?.solidity?.variables : undefined;
    return this.current.value?.variables ?? own;
  });

  constructor(
    private readonly engine: Engine,
    private readonly run: Run,
  ) {
    run.view.subscribe((view) => {
      if (view?.position !== this.choice.peek()?.position) this.choice.value = null;
    });
  }

  /** `long` asks for more of each array, mapping and string. */
  async select(index: number, long = false): Promise<void> {
    const position = this.run.view.peek()?.position ?? 0;
    const choice = { position, scenario: this.run.scenario.peek(), index };
    this.choice.value = choice;
    await this.run.settled();
    const reply = await this.engine.request("variables", { index, long });
    if (this.choice.peek() === choice && reply.position === position) {
      this.choice.value = { ...choice, variables: reply.rows };
    }
  }
}
