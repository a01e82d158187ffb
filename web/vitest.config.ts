import { defineConfig } from "vitest/config";

// Apart from vite.config.ts, whose plugins pack Python.
export default defineConfig({
  test: { include: ["src/**/*.test.ts"], maxWorkers: 1 },
});
