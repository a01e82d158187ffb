/** Fetches large files side by side, and counts their bytes as they come. */

import type { Asset } from "virtual:python";

export class Downloads {
  loaded = 0;
  total = 0;

  constructor(private readonly onProgress: () => void) {}

  async fetch(asset: Asset, type = ""): Promise<Blob> {
    this.total += asset.size;
    try {
      // Low, so that the page's own files come first.
      const response = await fetch(asset.url, { priority: "low" });
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      const counted = response.body?.pipeThrough(this.counter());
      const blob = new Blob([await new Response(counted).arrayBuffer()], { type });
      if (blob.size !== asset.size) throw new Error("the server sent another file in its place");
      return blob;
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

export function gunzip(blob: Blob): Promise<Blob> {
  return new Response(blob.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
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
