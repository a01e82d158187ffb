/** Answers from the VM that never change, asked for once. */

import { computed } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { engine, run } from "./store";

function remembered<Key, Answer>(ask: (key: Key) => Promise<Answer>) {
  const answers = new Map<Key, Promise<Answer>>();
  return (key: Key) => {
    const answer = answers.get(key) ?? ask(key);
    answers.set(key, answer);
    answer.catch(() => answers.delete(key));
    return answer;
  };
}

export const forks = remembered(async (_: null) => (await engine.request("forks", {})).forks);

export const reference = remembered(
  async (fork: string) => (await engine.request("reference", { fork })).entries,
);

export const examples = remembered(
  async (_: null) => (await engine.request("examples", {})).examples,
);

/** The fork of the last good run. */
export const fork = computed(() => run.scenario.value?.fork ?? "osaka");

/** Null until the answer has come. */
export function useAnswer<Key, Answer>(ask: (key: Key) => Promise<Answer>, key: Key) {
  const [answer, setAnswer] = useState<Answer | null>(null);
  const ready = engine.status.value.state === "ready";
  useEffect(() => {
    // A worker that is lost meanwhile is replaced, and its successor is asked.
    if (ready) ask(key).then(setAnswer, () => {});
  }, [ask, key, ready]);
  return answer;
}
