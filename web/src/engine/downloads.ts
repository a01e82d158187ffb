/** Fetches large files side by side, and counts their bytes as they come. */

import type { Asset } from "virtual:python";

/** A multiple of three, so that the pieces join without padding. */
const BASE64_PIECE = 3 * 4096;

export class Downloads {
  loaded = 0;
  total = 0;

  constructor(private readonly onProgress: () => void) {}

  async fetch(asset: Asset): Promise<ArrayBuffer> {
    this.total += asset.size;
    try {
      // Low, so that the page's own files come first.
      const response = await fetch(asset.url, { priority: "low" });
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      const counted = response.body?.pipeThrough(this.counter());
      const bytes = await new Response(counted).arrayBuffer();
      if (bytes.byteLength === asset.size) return bytes;
      throw new Error("the server sent another file in its place");
    } catch (error) {
      const name = asset.url.split("/").pop();
      throw new Error(`${name} could not be downloaded: ${(error as Error).message}`);
    }
  }

  private counter(): TransformStream<Uint8Array, Uint8Array> {
    return new TransformStream({
      transform: (chunk, output) => {
        this.loaded += chunk.length;
        this.onProgress();
        output.enqueue(chunk);
      },
    });
  }
}

export function gunzip(bytes: ArrayBuffer): Promise<ArrayBuffer> {
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).arrayBuffer();
}

/** In a sandboxed frame, which has no origin, WebKit lets a worker read no blob. */
export function urlOf(bytes: ArrayBuffer, type: string): string {
  if (origin !== "null") return URL.createObjectURL(new Blob([bytes], { type }));
  const pieces = [];
  for (let start = 0; start < bytes.byteLength; start += BASE64_PIECE) {
    const piece = new Uint8Array(bytes.slice(start, start + BASE64_PIECE));
    pieces.push(btoa(Reflect.apply(String.fromCharCode, null, piece)));
  }
  return `data:${type};base64,${pieces.join("")}`;
}

/** Blocks the worker, since Python cannot wait for a promise in the middle of an `import`. */
export function downloadNow(url: string): ArrayBuffer {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`the server answered ${request.status}`);
  return request.response;
}
