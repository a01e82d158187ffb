/** The static pages under reference/, which reference_pages.py writes. */

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";
import { hashes } from "../src/engine/crypto.ts";
import { curves } from "../src/engine/crypto-curves.ts";
import { cached, PROJECT, WEB } from "./cache.ts";
import { packer, runtime } from "./python.ts";

/** What the pages say comes from these. Recordings keep working whatever else changes. */
const SOURCES = ["evm", "assembly", "learn/reference"];

async function pages(): Promise<string> {
  const inputs = SOURCES.flatMap((name) => {
    const folder = join(PROJECT, "pyvm", name);
    const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
    return paths.filter((path) => /\.(py|evm)$/.test(path)).map((path) => join(folder, path));
  });
  return cached("reference", [join(WEB, "tooling/reference_pages.py"), ...inputs], async (out) => {
    const pyodide = await packer(join(await runtime(), "library.zip"), { out });
    pyodide.runPython(`sys.dont_write_bytecode = True; sys.path.append("/project")`);
    pyodide.pyimport("reference_pages").write_pages("/out", hashes, curves);
  });
}

export function reference(): Plugin {
  return {
    name: "pyvm:reference",
    async generateBundle() {
      const folder = await pages();
      const emit = (name: string, ...paths: string[]) => {
        const source = paths.map((path) => readFileSync(path, "utf8")).join("\n");
        this.emitFile({ type: "asset", fileName: `reference/${name}`, source });
      };
      for (const name of readdirSync(folder)) emit(name, join(folder, name));
      emit("style.css", join(WEB, "src/ui/theme.css"), join(WEB, "tooling/reference.css"));
    },
  };
}
