/** What the client and its worker say to each other. */

export interface Loading {
  state: "loading";
  stage: "downloading" | "starting" | "installing";
  /** Bytes, once unpacked. `total` is 0 until the worker has started. */
  loaded: number;
  total: number;
}

/** The client sends requests as JSON text; the worker answers them in order. */
export type WorkerMessage =
  | Loading
  | { state: "ready" }
  | { state: "failed"; reason: string }
  | { state: "replied"; json: string };
