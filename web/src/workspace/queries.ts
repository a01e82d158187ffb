/** Answers from the VM that never change, asked for once. */

import { useEffect, useState } from "preact/hooks";
import type { Engine } from "../engine/client";
import { problemOf } from "./preparing";

function remembered<Key, Answer>(ask: (key: Key) => Promise<Answer>) {
  const answers = new Map<Key, Promise<Answer>>();
  return (key: Key) => {
    const answer = answers.get(key) ?? ask(key);
    answers.set(key, answer);
    answer.catch(() => answers.delete(key));
    return answer;
  };
}

export class Queries {
  constructor(private readonly engine: Engine) {}

  readonly forks = remembered(async (_: null) => (await this.engine.request("forks", {})).forks);

  readonly reference = remembered(
    async (fork: string) => (await this.engine.request("reference", { fork })).entries,
  );
}

/** Until the answer has come, `waiting` says why not. */
export function useAnswer<Key, Answer>(ask: (key: Key) => Promise<Answer>, key: Key) {
  const [answer, setAnswer] = useState<Answer | null>(null);
  const [waiting, setWaiting] = useState("Waiting for Python…");
  useEffect(() => {
    // A request is lost with its worker, so it is made once more; not again, in case it was the cause.
    ask(key)
      .catch(() => ask(key))
      .then(setAnswer, (error) => setWaiting(problemOf(error).message));
  }, [ask, key]);
  return [answer, waiting] as const;
}
