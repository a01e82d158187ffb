/** Adds the notebook's player to the built site, as one script and one style sheet. */

import { join } from "node:path";
import { defineConfig } from "vite";
import site from "../vite.config.ts";
import { WEB } from "./cache.ts";

export default defineConfig({
  root: WEB,
  publicDir: false,
  build: {
    outDir: site.build?.outDir,
    emptyOutDir: false,
    reportCompressedSize: false,
    lib: {
      entry: join(WEB, "src/embed/notebook.tsx"),
      formats: ["es"],
      fileName: () => "notebook.js",
      cssFileName: "notebook",
    },
  },
});
