/** Provides `virtual:chains`: from viem's list, each public chain's default node and explorer. */

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";
import { cached, WEB } from "./cache.ts";

async function listed() {
  const all = Object.entries(await import("viem/chains")).flatMap(([key, chain]) =>
    "rpcUrls" in chain ? [{ key, chain: chain as import("viem").Chain }] : [],
  );
  // Several entries may share a number, as with `base` and `basePreconf`. The plainest is the chain.
  all.sort((one, other) => other.key.length - one.key.length);
  const rows = all.flatMap(({ chain: { id, name, rpcUrls, blockExplorers } }) => {
    const url = rpcUrls.default.http.find((one) => one.startsWith("https://"));
    const explorer = blockExplorers?.default.url;
    return url ? [[id, { id, name, url, explorer }] as const] : [];
  });
  return [...new Map(rows).values()].sort((one, other) => one.name.localeCompare(other.name, "en"));
}

async function module(): Promise<string> {
  const inputs = [import.meta.filename, join(WEB, "node_modules/viem/package.json")];
  const folder = await cached("chains", inputs, async (folder) =>
    writeFileSync(join(folder, "chains.json"), JSON.stringify(await listed())),
  );
  return `export default ${readFileSync(join(folder, "chains.json"), "utf8")};`;
}

export function chains(): Plugin {
  return {
    name: "pyvm:chains",
    resolveId: (id) => (id === "virtual:chains" ? `\0${id}` : null),
    load: (id) => (id === "\0virtual:chains" ? module() : null),
  };
}
