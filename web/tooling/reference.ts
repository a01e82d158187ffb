/** The static pages under reference/, which reference_pages.py writes. */

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";
import { hashes } from "../src/engine/crypto.ts";
import { curves } from "../src/engine/crypto-curves.ts";
import { cached, PROJECT, WEB } from "./cache.ts";
import { packageFiles, packer, runtime } from "./python.ts";

async function pages(): Promise<string> {
  const library = join(await runtime(), "library.zip");
  // A page holds a recording, and most of the package has a say in that.
  const sources = packageFiles().map((path) => join(PROJECT, path));
  const inputs = [library, join(WEB, "tooling/reference_pages.py"), ...sources];
  return cached("reference", inputs, async (out) => {
    const pyodide = await packer(library, { out });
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
