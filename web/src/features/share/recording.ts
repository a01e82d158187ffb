/** Reads the views that `pyvm/view/recording.py` packs into a snippet. */

import type { View } from "../../engine/view";
import { LINK_BYTES, unpack } from "./fragment";

const MOST_VIEWS = 5000;

export interface Recording {
  /** The position of the first view. */
  first: number;
  /** Steps in the whole run, if that is known. */
  total: number | null;
  views: View[];
  /** Single views outside that stretch, at the steps of notes and of `lines`. */
  apart?: View[];
  /** Where line steps stop, in order and with none left out between the first and the last. */
  lines?: number[];
}

/** Where a line step ends, if the recording knows. */
export function lineFrom(recording: Recording | null, here: number, to: "line" | "lineBack") {
  const { lines = [], total } = recording ?? {};
  if (here === (to === "line" ? total : 0)) return here;
  const [before, after] = [lines.findLast((at) => at < here), lines.find((at) => at > here)];
  const isCovered = lines.includes(here) || (before !== undefined && after !== undefined);
  return isCovered ? (to === "line" ? after : before) : undefined;
}

export const viewAt = ({ views, first, apart }: Recording, position: number) =>
  views[position - first] ?? apart?.find((view) => view.position === position);

type Tree = Record<string, unknown>;

const isTree = (value: unknown): value is Tree =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Objects merge key by key, and anything else replaces. What did not change is shared. */
function patched(base: unknown, patch: unknown): unknown {
  if (!isTree(base) || !isTree(patch)) return patch;
  const changes = Object.entries(patch).map(([key, value]) => [key, patched(base[key], value)]);
  return { ...base, ...Object.fromEntries(changes) };
}

/** Adler-32 of the parameters that decide what runs, as `pyvm` writes them. */
function checksum(link: string): number {
  const run = link
    .split("&")
    .filter((pair) => /^(s|code|calldata|value|gas|fork|call)=/.test(pair));
  let [low, high] = [1, 0];
  for (const byte of new TextEncoder().encode(run.join("&"))) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return high * 65536 + low;
}

/** Throws if it is damaged, of another version, or of another run than the link's. */
export async function readRecording(packed: string, link: string): Promise<Recording> {
  const stored = (await unpack(packed, LINK_BYTES)) as Recording & { version: number; run: number };
  if (stored.version !== 1 || !(stored.views.length > 0 && stored.views.length <= MOST_VIEWS)) {
    throw new Error("This is not a recording of version 1.");
  }
  if (stored.run !== checksum(link)) throw new Error("The link has changed since it was recorded.");
  const views: View[] = [];
  for (const patch of stored.views) {
    const view = patched(views.at(-1), patch) as View;
    if (view.position !== stored.first + views.length || typeof view.frame.pc !== "number") {
      throw new Error("The recording has lost a step.");
    }
    views.push(view);
  }
  const apart: View[] = [];
  for (const patch of stored.apart?.slice(0, MOST_VIEWS) ?? []) {
    apart.push(patched(apart.at(-1) ?? views.at(-1), patch) as View);
  }
  return { ...stored, views, apart };
}
