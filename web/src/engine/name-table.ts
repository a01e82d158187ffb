/** Fetches the pieces of the table of common names that Python asks for. */

import urls from "virtual:names";
import type { Engine } from "./client";

const RETRY_MS = 30_000;

const downloads = new Map<string, Promise<string>>();

function download(piece: string): Promise<string> {
  let text = downloads.get(piece);
  if (!text) {
    text = fetchText(urls[piece] ?? "");
    downloads.set(piece, text);
    // Every view asks again for what it lacks, so a failure is remembered for a while.
    text.catch(() => setTimeout(() => downloads.delete(piece), RETRY_MS));
  }
  return text;
}

export async function fetchText(url: string, options?: RequestInit): Promise<string> {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(`it answered with status ${response.status}`);
  return response.text();
}

/** False if they could not be had. Names are a convenience: without them all shows as it did. */
export async function addPieces(engine: Engine, wanted: string[]): Promise<boolean> {
  try {
    const pieces = await Promise.all(
      wanted.map(async (piece) => ({ piece, text: await download(piece) })),
    );
    await engine.request("addNamePieces", { pieces });
    return true;
  } catch {
    return false;
  }
}
