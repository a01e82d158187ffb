import type { Example } from "../../engine/protocol";
import { Dialog, type DialogProps } from "../../ui/Dialog";
import { useWorkspace } from "../../workspace/context";
import { useAnswer } from "../../workspace/queries";
import { WaysIn } from "./Welcome";
import "./learn.css";

export function Gallery({ onClose }: DialogProps) {
  const { queries, dispatch } = useWorkspace();
  const [all, waiting] = useAnswer(queries.examples, null);
  function choose({ title, draft }: Example) {
    onClose();
    dispatch({ type: "open", draft: { title, ...draft }, isExample: true });
  }
  return (
    <Dialog title="Examples" size="large" onClose={onClose}>
      <WaysIn onChosen={onClose} />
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
