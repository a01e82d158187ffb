/** Reads the recording in an address. */

import { LINK_BYTES } from "../../engine/constants";
import { expanded, type Recording } from "../../workspace/recording";
import { unpack } from "./fragment";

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
export async function readRecording(
  packed: string,
  link: string,
  { version, dictionary } = { version: 1, dictionary: "" },
): Promise<Recording> {
  const stored = (await unpack(packed, LINK_BYTES, dictionary)) as Recording & {
    version: number;
    run: number;
  };
  if (stored.version !== version) throw new Error(`This is not a recording of version ${version}.`);
  if (stored.run !== checksum(link)) throw new Error("The link has changed since it was recorded.");
  return expanded(stored);
}
