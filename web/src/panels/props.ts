import type { Move } from "../engine/protocol";
import type { Note } from "../engine/scenario";
import type { ListName, View } from "../engine/view";

/** Asks for rows. `lacking` says that some of those in view are missing now. */
export type OnWindow = (list: ListName, start: number, count: number, lacking: boolean) => void;

/** What a tour's note points at. */
export type Pointer = Pick<Note, "stack" | "memory" | "size" | "slot">;

/** All that a panel needs. Without a callback, it leaves out the controls that would use it. */
export interface PanelProps {
  view: View | null;
  pointer?: Pointer;
  onWindow?: OnWindow;
  onMove?: (move: Move) => void;
}
