import workerUrl from "./python.worker.ts?worker&url";

declare global {
  /** A worker for `spawnWorker` to take, and what it has said so far. Null once it is too late. */
  var headStart: { worker: Worker; events: Event[] } | null | undefined;
}

export function spawnWorker(): Worker {
  const early = globalThis.headStart;
  globalThis.headStart = null;
  if (!early) return startWorker();
  // By then the caller is listening.
  queueMicrotask(() => {
    for (const event of early.events) early.worker.dispatchEvent(event);
  });
  return early.worker;
}

function startWorker(): Worker {
  const url = new URL(workerUrl, location.href).href;
  // A sandboxed frame has no origin, so the only worker that it may start is a data: URL.
  const script =
    origin === "null"
      ? `data:text/javascript,${encodeURIComponent(`import ${JSON.stringify(url)}`)}`
      : url;
  return new Worker(script, { type: "module", name: "pyvm" });
}
