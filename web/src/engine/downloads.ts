/** Fetches large files side by side, and counts their bytes as they come. */

export class Downloads {
  loaded = 0;
  total = 0;
  private readonly counts: Promise<void>[] = [];

  constructor(private readonly onProgress: () => void) {}

  /** Settles as soon as the headers are in, so that the body can be used as it streams. */
  async fetch({ url, size }: { url: string; size: number }): Promise<Response> {
    const failed = (error: Error): never => {
      throw new Error(`${url.split("/").pop()} could not be downloaded: ${error.message}`);
    };
    this.total += size;
    // Low, so that the page's own files come first.
    const response = fetch(url, { priority: "low" }).then(accepted).catch(failed);
    this.counts.push(response.then((arrived) => this.count(arrived.clone()).catch(failed)));
    return response;
  }

  async finished(): Promise<void> {
    await Promise.all(this.counts);
  }

  private async count(response: Response): Promise<void> {
    const write = (chunk: Uint8Array) => {
      this.loaded += chunk.length;
      this.onProgress();
    };
    await response.body?.pipeTo(new WritableStream({ write }));
  }
}

function accepted(response: Response): Response {
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response;
}

export async function gunzip(response: Promise<Response>): Promise<Uint8Array<ArrayBuffer>> {
  const stream = (await response).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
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
