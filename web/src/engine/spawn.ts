import workerUrl from "./python.worker.ts?worker&url";

export function spawnWorker(): Worker {
  const url = new URL(workerUrl, location.href).href;
  // A sandboxed frame has no origin, so the only worker that it may start is a data: URL.
  const script =
    origin === "null"
      ? `data:text/javascript,${encodeURIComponent(`import ${JSON.stringify(url)}`)}`
      : url;
  return new Worker(script, { type: "module", name: "pyvm" });
}
