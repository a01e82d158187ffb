import { Dialog, type DialogProps } from "../ui/Dialog";
import { useWorkspace } from "../workspace/context";
import "../ui/cards.css";

const TOOLS = [
  ["note", "Add a note", "Say something about this step. Several notes make a tour."],
  ["exercise", "Pose an exercise", "Say what the reader may edit, and what counts as solved."],
  ["compare", "Compare two runs", "Another fork, optimiser setting, input or version of the code."],
] as const;

/** What only some visitors want, a click away from the first screen. */
export function Tools({ onClose }: DialogProps) {
  const { openDialog } = useWorkspace();
  return (
    <Dialog title="Tools" size="small" onClose={onClose}>
      <ul class="cards">
        {TOOLS.map(([dialog, title, summary]) => (
          <li key={dialog}>
            <button type="button" onClick={() => openDialog(dialog)}>
              <b>{title}</b> <span>{summary}</span>
            </button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
