import type { Engine } from "../engine/client";
import type { ReferenceEntry } from "../engine/protocol";

/** The reference's entries for a fork. They never change, so Python is asked for them once. */
export function referenceFrom(engine: Engine): (fork: string) => Promise<ReferenceEntry[]> {
  const answers = new Map<string, Promise<ReferenceEntry[]>>();
  return (fork) => {
    const answer =
      answers.get(fork) ?? engine.request("reference", { fork }).then(({ entries }) => entries);
    answers.set(fork, answer);
    answer.catch(() => answers.delete(fork));
    return answer;
  };
}
