import type { Move } from "../engine/protocol";
import type { CallRow, ListName, LogRow, RunResult, View } from "../engine/view";

/** Asks for rows. `lacking` says that some of those in view are missing now. */
export type OnWindow = (list: ListName, start: number, count: number, lacking: boolean) => void;

/** All that a panel needs. Without a callback, it leaves out the controls that would use it. */
export interface PanelProps {
  view: View | null;
  onWindow?: OnWindow;
  onMove?: (move: Move) => void;
}

/** Text for what an ABI explains. With null, the bytes are shown raw. */
export interface Decoders {
  /** "transfer(to: 0x…, amount: 5) → true". */
  call?: (call: CallRow) => string | null;
  log?: (log: LogRow) => string | null;
  /** The return value or custom error of the selected call. */
  result?: (result: RunResult) => string | null;
}
