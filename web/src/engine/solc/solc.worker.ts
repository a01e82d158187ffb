/** Runs solc. A classic worker, as the compiler is a classic script; so it may import no code. */

declare function importScripts(url: string): void;
/** What soljson.js leaves behind. */
declare const Module: {
  cwrap(name: string, returns: string | null, takes: string[]): (...args: unknown[]) => string;
};

addEventListener("message", ({ data }: MessageEvent<{ url: string; input: string }>) => {
  try {
    if (typeof Module === "undefined") importScripts(data.url);
    // Before 0.5 its functions had other names, and before 0.6 it kept no memory to be freed.
    const has = (name: string) => `_${name}` in Module;
    const isRecent = has("solidity_compile");
    const takes = ["string", "number", "number"];
    const compile = Module.cwrap(
      isRecent ? "solidity_compile" : "compileStandard",
      "string",
      takes,
    );
    const output = compile(data.input, 0, 0);
    if (has("solidity_reset")) Module.cwrap("solidity_reset", null, [])();
    const version = Module.cwrap(isRecent ? "solidity_version" : "version", "string", [])();
    postMessage({ output, version });
  } catch (error) {
    postMessage({ failure: String(error) });
  }
});
