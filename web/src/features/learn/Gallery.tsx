import type { DialogProps } from "../../app/dialogs";
import type { Example } from "../../engine/protocol";
import { Dialog } from "../../ui/Dialog";
import { openExample } from "../../workspace/edits";
import { examples, useAnswer } from "../../workspace/queries";
import "./learn.css";

export function Gallery({ onClose }: DialogProps) {
  const [all, waiting] = useAnswer(examples, null);
  function choose({ title, draft }: Example) {
    onClose();
    openExample({ title, ...draft });
  }
  return (
    <Dialog title="Examples" size="large" onClose={onClose}>
      {!all && <p class="faint">{waiting}</p>}
      <ol class="gallery">
        {all?.map((example) => (
          <li key={example.id}>
            <button type="button" onClick={() => choose(example)}>
              <b>{example.title}</b> <span>{example.summary}</span>
            </button>
          </li>
        ))}
      </ol>
    </Dialog>
  );
}
