/** Downloads solc and drives its worker. Only the latest input is worth compiling. */

import soljson from "solc/soljson.js?url&no-inline";
import workerUrl from "./solc.worker.ts?worker&url";
import { compilerStatus } from "./status";

/** Near enough for a progress bar: the headers give only the compressed size. */
const ABOUT_BYTES = 11e6;
/** A new worker takes about as long to start, so a shorter compilation is waited for. */
const PATIENCE_MS = 2000;
/** A quick compilation does not flash its status. */
const QUIET_MS = 300;

export interface Reply {
  /** Standard JSON. */
  output: string;
  version: string;
}

/** By version, the address of each other compiler that has been fetched. */
export const otherCompilers = new Map<string, string>();

let download: Promise<void> | undefined;
let worker: { url: string; running: Worker } | undefined;
let latest: { input: string; version: string; reply: Promise<Reply> } | undefined;
let inHand: { ended: Promise<unknown>; since: number; stop: () => void } | undefined;

/** A `version` that has not been fetched stands for the site's own compiler. */
export function solc(input: string, version = ""): Promise<Reply> {
  if (latest?.input === input && latest.version === version) return latest.reply;
  const isLatest = () => latest?.reply === reply;
  const reply: Promise<Reply> = whenFree(version).then(() => {
    if (!isLatest()) throw new Error("The source has changed since.");
    return compile(input, otherCompilers.get(version) ?? new URL(soljson, location.href).href);
  });
  latest = { input, version, reply };
  function end(state: "idle" | "failed") {
    if (!isLatest()) return;
    compilerStatus.value = { state };
    if (state === "failed") latest = undefined;
  }
  reply.then(
    () => end("idle"),
    () => end("failed"),
  );
  return reply;
}

export function downloadCompiler(version = ""): Promise<void> {
  if (otherCompilers.has(version)) return Promise.resolve();
  download ??= fetchCompiler().catch((error: Error) => {
    download = undefined;
    compilerStatus.value = { state: "failed" };
    throw new Error(`The compiler could not be downloaded: ${error.message}`);
  });
  return download;
}

async function whenFree(version: string): Promise<void> {
  await downloadCompiler(version);
  if (!inHand) return;
  const { ended, since, stop } = inHand;
  const timer = setTimeout(stop, since + PATIENCE_MS - performance.now());
  await ended;
  clearTimeout(timer);
}

/** `importScripts` reports no progress, so this fills the browser's cache for it. */
async function fetchCompiler(): Promise<void> {
  let loaded = 0;
  function count(bytes: number) {
    loaded += bytes;
    compilerStatus.value = { state: "downloading", fraction: Math.min(loaded / ABOUT_BYTES, 1) };
  }
  count(0);
  const response = await fetch(soljson);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  await response.body?.pipeTo(new WritableStream({ write: (chunk) => count(chunk.length) }));
}

async function compile(input: string, url: string): Promise<Reply> {
  if (worker?.url !== url) {
    worker?.running.terminate();
    worker = { url, running: new Worker(workerUrl, { name: "solc" }) };
  }
  const mine = worker.running;
  let stop = () => {};
  const reply = new Promise<Reply>((resolve, reject) => {
    function fail(message: string) {
      mine.terminate();
      if (worker?.running === mine) worker = undefined;
      reject(new Error(message));
    }
    stop = () => fail("The compiler was stopped.");
    mine.onerror = () => fail("The compiler could not be started. Check the connection.");
    mine.onmessage = ({ data }) =>
      data.failure ? fail(`The compiler failed: ${data.failure}`) : resolve(data);
  });
  const timer = setTimeout(() => {
    compilerStatus.value = { state: "compiling", stop };
  }, QUIET_MS);
  const ended = Promise.allSettled([reply]).then(() => {
    clearTimeout(timer);
    inHand = undefined;
  });
  inHand = { ended, since: performance.now(), stop };
  mine.postMessage({ url, input });
  return reply;
}
