import type { Example } from "../../engine/protocol";
import { Dialog, type DialogProps } from "../../ui/Dialog";
import { useWorkspace } from "../../workspace/context";
import { useAnswer } from "../../workspace/queries";
import { WaysIn } from "./Welcome";
import "../../ui/cards.css";
import "./learn.css";

export function Gallery({ onClose }: DialogProps) {
  const { queries, dispatch } = useWorkspace();
  const [all, waiting] = useAnswer(queries.examples, null);
  const isSolidity = ({ draft }: Example) => draft.program?.language === "solidity";
  const groups = Object.entries(
    all
      ? {
          Bytecode: all.examples.filter((one) => !isSolidity(one)),
          Solidity: all.examples.filter(isSolidity),
          "A short course, in order": all.course,
        }
      : {},
  );
  function choose({ title, draft }: Example) {
    onClose();
    dispatch({ type: "open", draft: { title, ...draft }, isExample: true });
  }
  return (
    <Dialog title="Examples" size="large" onClose={onClose}>
      <WaysIn onChosen={onClose} />
      {!all && <p class="faint">{waiting}</p>}
      {groups.map(([name, examples]) => (
        <section key={name} class="gallery">
          <h3>{name}</h3>
          <ol class="cards">
            {examples.map((example) => (
              <li key={example.id}>
                <button type="button" onClick={() => choose(example)}>
                  <b>{example.title}</b>{" "}
                  <span>
                    {example.draft.exercise && <i>Exercise. </i>}
                    {example.summary}
                  </span>
                </button>
              </li>
            ))}
          </ol>
        </section>
      ))}
    </Dialog>
  );
}
