/** The link for what a reader has made of the run. It needs no Python, and keeps even a typo. */

import type { Draft } from "../engine/scenario";
import { parameters, withSource } from "../features/share/fragment";
import { withMoment } from "../workspace/document";

/** What the reader has typed: code, and the last call's calldata and value. */
export interface Edits {
  source?: string;
  data?: string;
  value?: string;
}

export function withEdits(draft: Draft, { source, ...input }: Edits): Draft {
  const next = source === undefined ? withMoment(draft, { step: 0 }) : withSource(draft, source);
  if (Object.keys(input).length === 0) return next;
  const calls = next.calls?.length ? next.calls : [{}];
  const last = { ...calls.at(-1), ...input, ...("data" in input && { form: undefined }) };
  return { ...next, calls: calls.with(-1, last) };
}

async function pack(draft: Draft): Promise<string> {
  const stream = new Blob([JSON.stringify(draft)])
    .stream()
    .pipeThrough(new CompressionStream("deflate-raw"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** `draft` is what the link holds. */
export async function editedLink(link: string, draft: Draft, edits: Edits): Promise<string> {
  const given = parameters(link);
  given.delete("step");
  if (draft.version || (given.has("s") && draft.program)) {
    const call = Number(given.get("call") ?? draft.moment?.call ?? 0);
    return `s=${draft.version ?? 1}.${await pack(withEdits({ ...draft, moment: { call } }, edits))}`;
  }
  given.delete("s");
  given.set("code", edits.source ?? "");
  return given.toString().replaceAll("+", "%20");
}
