import { useWorkspace } from "../../workspace/context";
import { LoadForm } from "./LoadForm";

/** Under the editor, when its text names something on a chain. */
export function Offer() {
  const { understanding, draft } = useWorkspace();
  const target = understanding.value?.target;
  if (!target) return null;
  const isTransaction = target.kind === "transaction";
  const question = isTransaction ? "Is this a transaction's hash?" : "Is this an address?";
  const offer = isTransaction
    ? "Load the transaction to step through it."
    : "Load its code to call it.";
  return (
    <div class="chain-offer">
      <p>
        <b>{target.isLink ? offer : question}</b>{" "}
        {!target.isLink && `${offer} Until then, it runs as code.`}
      </p>
      <LoadForm text={draft.value.program?.source ?? ""} target={target} />
    </div>
  );
}
