/** Reads the views that `pyvm/view/recording.py` packs into a snippet. */

import type { View } from "../engine/view";
import { LINK_BYTES, unpack } from "../share/fragment";

const MOST_VIEWS = 5000;

export interface Recording {
  title: string;
  source: string;
  /** The position of the first view. */
  first: number;
  /** Steps in the whole run, if that is known. */
  total: number | null;
  views: View[];
}

type Tree = Record<string, unknown>;

const isTree = (value: unknown): value is Tree =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Objects merge key by key, and anything else replaces. What did not change is shared. */
function patched(base: unknown, patch: unknown): unknown {
  if (!isTree(base) || !isTree(patch)) return patch;
  const changes = Object.entries(patch).map(([key, value]) => [key, patched(base[key], value)]);
  return { ...base, ...Object.fromEntries(changes) };
}

/** Throws if it is damaged, or of another version. */
export async function readRecording(packed: string): Promise<Recording> {
  const stored = (await unpack(packed, LINK_BYTES)) as Recording & { version: number };
  if (stored.version !== 1 || !(stored.views.length > 0 && stored.views.length <= MOST_VIEWS)) {
    throw new Error("This is not a recording of version 1.");
  }
  const views: View[] = [];
  for (const patch of stored.views) {
    const view = patched(views.at(-1), patch) as View;
    if (view.position !== stored.first + views.length || typeof view.frame.pc !== "number") {
      throw new Error("The recording has lost a step.");
    }
    views.push(view);
  }
  return { ...stored, views };
}
