/**
 * Starts the worker before the playground's own script has come. A worker cannot start while its
 * page is busy, as it is during its first layout. Built as a plain script by tooling/hosting.ts.
 */

declare const WORKER_URL: string;

declare global {
  /** A worker for `spawnWorker` to take, and what it has said so far. Null once it is too late. */
  var headStart: { worker: Worker; events: Event[] } | null | undefined;
}

if (globalThis.headStart === undefined && origin !== "null") {
  const worker = new Worker(WORKER_URL, { type: "module", name: "pyvm" });
  const events: Event[] = [];
  worker.onmessage = worker.onerror = (event: Event) => events.push(event);
  globalThis.headStart = { worker, events };
}

export {};
