/** The one file that knows Pyodide: it starts Python, installs the VM and passes requests on. */

import * as files from "virtual:python";
import type { PyodideAPI } from "pyodide";
import { Downloads, downloadNow, gunzip } from "./downloads";
import type { Loading, WorkerMessage } from "./messages";

const PROGRESS_MS = 50;
const SLOW_START_MS = 5000;

const INSTALL = `
import micropip
await micropip.install("emfs:/tmp/${files.wheelName}")
`;
// tooling/sitecustomize.py turned the collector off for the start. A run makes few cycles, and the
// session collects at each load, so the collector can wait longer than it does by default.
const START = `
import gc
from pyvm.view.session import Session
session = Session()
gc.freeze()
gc.set_threshold(100_000)
gc.enable()
session.handle
`;

const post = (message: WorkerMessage) => postMessage(message);
const fail = (error: Error) => post({ state: "failed", reason: lastLine(error) });
const lastLine = (error: Error) => String(error.message).trim().split("\n").pop() ?? "";

let reportedAt = 0;
const downloads = new Downloads(() => {
  if (performance.now() - reportedAt > PROGRESS_MS) report("downloading");
});

function report(stage: Loading["stage"]): void {
  reportedAt = performance.now();
  post({ state: "loading", stage, loaded: downloads.loaded, total: downloads.total });
}

/** Pyodide waits for ever if its WebAssembly will not compile, so a slow start is looked into. */
function explainSlowStart(): () => void {
  const compile = async () =>
    WebAssembly.compile(await (await fetch(files.wasm.url)).arrayBuffer());
  const timer = setTimeout(() => compile().catch(fail), SLOW_START_MS);
  return () => clearTimeout(timer);
}

/**
 * Pyodide reports neither progress nor failure, so its own `fetch` is answered with downloads that
 * do. The WebAssembly is then compiled as it comes.
 */
async function loadRuntime(): Promise<PyodideAPI> {
  const headers = { "Content-Type": "application/wasm" };
  const wasm = downloads.open(files.wasm).then((bytes) => new Response(bytes, { headers }));
  const stdlib = downloads.open(files.stdlib).then(gunzip);
  const [loader, glue] = await Promise.all([
    import(/* @vite-ignore */ files.loader.url) as Promise<typeof import("pyodide")>,
    import(/* @vite-ignore */ files.glue.url),
  ]);
  const indexURL = new URL("handed/", files.wasm.url).href;
  const handed: Record<string, Promise<Response>> = {
    [`${indexURL}pyodide.asm.wasm`]: wasm,
    [`${indexURL}python_stdlib.zip`]: stdlib,
  };
  const download = fetch;
  self.fetch = (url, options) => handed[String(url)] ?? download(url, options);
  const pyodide = await loader.loadPyodide({
    indexURL,
    lockFileContents: files.lockfile,
    createPyodideModule: glue.default,
    stdout: () => {},
  });
  self.fetch = download;
  return pyodide;
}

async function start(): Promise<(request: string) => string> {
  const loading = Promise.all([
    loadRuntime(),
    // Both, so that what they share is not in this script. WebKit runs it again if it is imported.
    import("./crypto"),
    import("./crypto-curves"),
    downloads.open(files.wheel).then((bytes) => gunzip(bytes).arrayBuffer()),
  ]);
  report("downloading");
  await Promise.race([Promise.all(downloads.arrivals), loading]);
  report("starting");
  const started = explainSlowStart();
  const [pyodide, { hashes }, { curves }, wheel] = await loading;
  started();
  report("installing");
  pyodide.pyimport("late_imports").install((part: string) => downloadNow(files.parts[part] ?? ""));
  pyodide.FS.writeFile(`/tmp/${files.wheelName}`, new Uint8Array(wheel));
  await pyodide.runPythonAsync(INSTALL);
  pyodide.pyimport("pyvm.crypto.browser").install(hashes, curves);
  return pyodide.runPython(START);
}

start().then((handle) => {
  self.onmessage = ({ data }: MessageEvent<string>) => {
    try {
      post({ state: "replied", json: handle(data) });
    } catch (error) {
      // The session answers bad input itself. After anything else its state is not to be trusted.
      console.error(error);
      fail(error as Error);
    }
  };
  post({ state: "ready" });
}, fail);
