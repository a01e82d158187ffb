/** The files of the site that are not its pages: headers, licences and the service worker. */

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";
import { PROJECT, WEB } from "./cache.ts";

/** `pyvm serve` and `pyvm site` read the headers from this copy of netlify.toml. */
export const HOSTING = "hosting.toml";

const read = (...path: string[]) => readFileSync(join(...path), "utf8");

function packageNotice(path: string): string {
  const folder = join(WEB, path);
  const { name, version, license } = JSON.parse(read(folder, "package.json"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} ${version} (${license})\n\n${file ? read(folder, file) : ""}`;
}

function licences(): string {
  const packages: Record<string, { dev?: boolean; optional?: boolean }> = JSON.parse(
    read(WEB, "package-lock.json"),
  ).packages;
  const shipped = Object.entries(packages).filter(([path, p]) => path && !p.dev && !p.optional);
  return [
    `pyvm\n\n${read(PROJECT, "LICENSE")}`,
    read(WEB, "tooling/runtime-notices.txt"),
    ...shipped.map(([path]) => packageNotice(path)),
  ].join(`\n${"-".repeat(80)}\n\n`);
}

export function hosting(): Plugin {
  return {
    name: "pyvm:hosting",
    generateBundle() {
      this.emitFile({ type: "asset", fileName: HOSTING, source: read(PROJECT, "netlify.toml") });
      this.emitFile({ type: "asset", fileName: "licenses.txt", source: licences() });
    },
  };
}
