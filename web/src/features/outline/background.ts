/** Runs the jobs of evmole.worker.ts one at a time, and ends one that takes too long. */

import type { Jobs } from "./evmole.worker";
import workerUrl from "./evmole.worker.ts?worker&url";

let worker: Worker | undefined;
let queue: Promise<unknown> = Promise.resolve();

export function inBackground<Job extends keyof Jobs>(
  job: Job,
  input: Parameters<Jobs[Job]>[0],
  mostSeconds: number,
): Promise<Awaited<ReturnType<Jobs[Job]>>> {
  const done = queue.then(() => run({ job, input }, mostSeconds));
  queue = done.catch(() => {});
  return done as Promise<Awaited<ReturnType<Jobs[Job]>>>;
}

function run(message: object, mostSeconds: number): Promise<unknown> {
  worker ??= new Worker(workerUrl, { type: "module" });
  const used = worker;
  return new Promise((resolve, reject) => {
    // After a failure its memory is not to be trusted, so the next job gets a new worker.
    function fail(cause: string) {
      clearTimeout(timer);
      used.terminate();
      worker = undefined;
      reject(new Error(cause));
    }
    const limit = `the analysis is past the limit of ${mostSeconds} seconds`;
    const timer = setTimeout(fail, 1000 * mostSeconds, limit);
    used.onerror = () => fail("the analyser could not be downloaded");
    used.onmessage = ({ data }) => {
      if ("error" in data) return fail(`the analysis failed (${data.error})`);
      clearTimeout(timer);
      resolve(data.output);
    };
    used.postMessage(message);
  });
}
