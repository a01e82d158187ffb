/** Provides `virtual:openzeppelin`: its contracts as one file, fetched at the first import of one. */

import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import type { Plugin } from "vite";
import { WEB } from "./cache.ts";

const ID = "virtual:openzeppelin";
const PACKAGE = "@openzeppelin/contracts";

function contracts(): string {
  const folder = join(WEB, "node_modules", PACKAGE);
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".sol"))
    .sort()
    .map((path) => [
      `${PACKAGE}/${path.replaceAll(sep, "/")}`,
      readFileSync(join(folder, path), "utf8"),
    ]);
  return JSON.stringify(Object.fromEntries(files));
}

export function openZeppelin(): Plugin {
  return {
    name: "pyvm:openzeppelin",
    resolveId: (id) => (id === ID ? `\0${ID}` : null),
    load(id) {
      if (id !== `\0${ID}`) return null;
      const name = "openzeppelin-contracts.json";
      const file = this.emitFile({ type: "asset", name, source: contracts() });
      return `export default import.meta.ROLLUP_FILE_URL_${file};`;
    },
  };
}
