/** The little of a link that the page reads by itself. The codec proper is in Python. */

import type { Draft, Language, SourceFile } from "../../engine/scenario";
import { withoutStaleBytes } from "../../workspace/document";

export const LINK_BYTES = 4 * 1024 * 1024;

/** The parameters of a fragment, without the `#?secret=…` that WordPress appends. */
export function parameters(fragment: string): URLSearchParams {
  return new URLSearchParams(fragment.replace(/^#/, "").replace(/#\?.*/, ""));
}

/** Whether the fragment tries to describe a run, rather than being empty or a plain anchor. */
export function isLink(fragment: string): boolean {
  return /\b(s|code|calldata|value|gas|fork|call|step)(=|%3D)/i.test(fragment);
}

/** Reads base64url of raw deflate of JSON, and gives up as soon as that passes `limit` bytes. */
export async function unpack(packed: string, limit: number): Promise<unknown> {
  const binary = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
  let size = 0;
  const bounded = new TransformStream<Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > limit) throw new Error(`It unpacks to more than ${limit} bytes.`);
      output.enqueue(chunk);
    },
  });
  const stream = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))])
    .stream()
    .pipeThrough(new DecompressionStream("deflate-raw"))
    .pipeThrough(bounded);
  return new Response(stream).json();
}

/** The position travels outside the packed scenario, so a step needs no new packing. */
export function atStep(fragment: string, step: number | "end"): string {
  const rest = fragment.split("&").filter((pair) => !pair.startsWith("step="));
  return (step === 0 ? rest : [...rest, `step=${step}`]).join("&");
}

export interface LinkPreview {
  source: string;
  language: Language;
  sources: SourceFile[];
}

/** A link's source text, to show while Python loads. Python will say what is wrong with it. */
export async function previewOf(fragment: string): Promise<LinkPreview> {
  const packed = parameters(fragment).get("s");
  const draft = packed?.startsWith("1.")
    ? ((await unpack(packed.slice(2), LINK_BYTES).catch(() => null)) as Draft | null)
    : { program: { source: parameters(fragment).get("code") ?? "" } };
  const { source, language } = draft?.program ?? {};
  return {
    source: typeof source === "string" ? source : "",
    language: language === "solidity" || language === "yul" ? language : "evm",
    sources: Array.isArray(draft?.sources) ? draft.sources : [],
  };
}

/** The draft with other text in its editor, to be run from the start. */
export function withSource(draft: Draft, source: string): Draft {
  const program = { ...draft.program, source, code: undefined };
  // The raw data of a deployment is the old text's bytes.
  const [first] = draft.calls ?? [];
  const calls = first?.kind === "deploy" && !first.form ? undefined : draft.calls;
  const moment = { call: calls && draft.moment?.call };
  return withoutStaleBytes(draft, { ...draft, program, calls, moment });
}
