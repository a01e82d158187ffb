/** The one file that knows Pyodide: it starts Python, installs the VM and passes requests on. */

import * as files from "virtual:python";
import type { PyodideAPI } from "pyodide";
import { hashes } from "./crypto";
import { Downloads, downloadNow, gunzip } from "./downloads";
import type { Loading, WorkerMessage } from "./messages";

const PROGRESS_MS = 50;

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

/**
 * Pyodide fetches its files by fixed names, once its loader has come, and waits for ever if the
 * WebAssembly will not compile. This hands it the downloads that are already under way.
 */
function supply(wasm: Promise<Response>, stdlib: Promise<BodyInit>): void {
  globalThis.fetch = async (url) =>
    String(url).endsWith(".wasm") ? wasm : new Response(await stdlib);
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (source, imports) => {
    const instance = instantiate(source, imports);
    instance.catch(fail);
    return instance;
  };
}

async function loadRuntime(): Promise<PyodideAPI> {
  const [loader, glue] = await Promise.all([
    import(/* @vite-ignore */ files.loader.url) as Promise<typeof import("pyodide")>,
    import(/* @vite-ignore */ files.glue.url),
  ]);
  return loader.loadPyodide({
    indexURL: new URL(".", files.wasm.url).href,
    lockFileContents: files.lockfile,
    createPyodideModule: glue.default,
    stdout: () => {},
  });
}

async function start(): Promise<(request: string) => string> {
  const wasm = downloads.fetch(files.wasm);
  const stdlib = gunzip(downloads.fetch(files.stdlib));
  const wheel = gunzip(downloads.fetch(files.wheel));
  report("downloading");
  supply(wasm, stdlib);
  const [, pyodide, { curves }, wheelBytes] = await Promise.all([
    downloads.finished().then(() => report("starting")),
    loadRuntime(),
    import("./crypto-curves"),
    wheel,
    stdlib,
  ]);
  report("installing");
  pyodide.pyimport("late_imports").install((part: string) => downloadNow(files.parts[part] ?? ""));
  pyodide.FS.writeFile(`/tmp/${files.wheelName}`, wheelBytes);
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
