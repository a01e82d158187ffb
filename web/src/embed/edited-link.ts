/** The link for what a reader has made of the code. It needs no Python, and keeps even a typo. */

import type { Draft } from "../engine/scenario";
import { LINK_BYTES, parameters, unpack, withSource } from "../features/share/fragment";

async function pack(draft: Draft): Promise<string> {
  const stream = new Blob([JSON.stringify(draft)])
    .stream()
    .pipeThrough(new CompressionStream("deflate-raw"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function editedLink(link: string, source: string): Promise<string> {
  const given = parameters(link);
  given.delete("step");
  const [version, packed] = given.get("s")?.split(".") ?? [];
  const draft = packed && ((await unpack(packed, LINK_BYTES).catch(() => null)) as Draft | null);
  if (draft) {
    const call = Number(given.get("call") ?? draft.moment?.call ?? 0);
    given.delete("call");
    given.set("s", `${version}.${await pack(withSource({ ...draft, moment: { call } }, source))}`);
  } else {
    given.delete("s");
    given.set("code", source);
  }
  return given.toString().replaceAll("+", "%20");
}
