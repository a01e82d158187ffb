import { signal } from "@preact/signals";

export type CompilerStatus =
  | { state: "idle" }
  | { state: "downloading"; fraction?: number }
  | { state: "compiling"; stop: () => void }
  /** For a reason other than the source, so that it is worth trying again. */
  | { state: "failed" };

/** A page has one solc worker. */
export const compilerStatus = signal<CompilerStatus>({ state: "idle" });
