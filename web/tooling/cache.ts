import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join, relative } from "node:path";

export const WEB = join(import.meta.dirname, "..");
export const PROJECT = join(WEB, "..");
const CACHE = join(WEB, ".cache");

/** A folder that `fill` makes once for each content of `inputs`. It appears whole or not at all. */
export async function cached(
  name: string,
  inputs: string[],
  fill: (folder: string) => Promise<void>,
): Promise<string> {
  const hash = createHash("sha256");
  for (const path of inputs) hash.update(relative(PROJECT, path)).update(readFileSync(path));
  const folder = join(CACHE, `${name}-${hash.digest("hex").slice(0, 16)}`);
  if (existsSync(folder)) return folder;
  mkdirSync(CACHE, { recursive: true });
  const draft = mkdtempSync(`${folder}.`);
  try {
    await fill(draft);
    if (!existsSync(folder)) renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}
