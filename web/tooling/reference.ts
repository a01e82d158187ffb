/** The static pages under reference/, which reference_pages.py writes. */

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";
import { WEB } from "./cache.ts";
import { madeByPython } from "./python.ts";

export function reference(): Plugin {
  return {
    name: "pyvm:reference",
    async generateBundle() {
      const folder = await madeByPython("reference_pages", [], (made) => made.write_pages("/out"));
      const emit = (name: string, ...paths: string[]) => {
        const source = paths.map((path) => readFileSync(path, "utf8")).join("\n");
        this.emitFile({ type: "asset", fileName: `reference/${name}`, source });
      };
      for (const name of readdirSync(folder)) emit(name, join(folder, name));
      emit("style.css", join(WEB, "src/ui/theme.css"), join(WEB, "tooling/reference.css"));
    },
  };
}
