/** Runs solc. A classic worker, as the compiler is a classic script; so it may import no code. */

declare function importScripts(url: string): void;
/** What soljson.js leaves behind. */
declare const Module: {
  cwrap(name: string, returns: string | null, takes: string[]): (...args: unknown[]) => string;
};

addEventListener("message", ({ data }: MessageEvent<{ url: string; input: string }>) => {
  try {
    if (typeof Module === "undefined") importScripts(data.url);
    const compile = Module.cwrap("solidity_compile", "string", ["string", "number", "number"]);
    const output = compile(data.input, 0, 0);
    Module.cwrap("solidity_reset", null, [])();
    postMessage({ output, version: Module.cwrap("solidity_version", "string", [])() });
  } catch (error) {
    postMessage({ failure: String(error) });
  }
});
