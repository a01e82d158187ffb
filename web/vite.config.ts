import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  worker: { format: "es" },
  build: {
    outDir: process.env.PYVM_SITE ?? "../pyvm/_site",
    emptyOutDir: true,
  },
});
