import { createPortal, type VNode } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../../ui/Button";
import { useWorkspace } from "../../workspace/context";
import { displaced } from "./address";
import { capture, copyLink } from "./capture";
import { openSaved } from "./drafts";
import "./share-button.css";

export function ShareButton() {
  const workspace = useWorkspace();
  const { draft, run, dispatch, showError } = workspace;
  const [dialog, setDialog] = useState<VNode | null>(null);
  const own = displaced.value;

  function share() {
    if (run.running.peek()) run.pause();
    const captured = capture(workspace);
    const copied = copyLink(captured).then(
      () => true,
      () => false,
    );
    import("./ShareDialog").then(({ ShareDialog }) => {
      setDialog(
        <ShareDialog captured={captured} copied={copied} onClose={() => setDialog(null)} />,
      );
    }, showError);
  }

  return (
    <>
      {own && own.draft.program?.source !== draft.value.program?.source && (
        <Button
          label="Your draft"
          icon="origin"
          hint="Return to what you were working on. It is still saved."
          class="quiet own-draft"
          onClick={() => dispatch(openSaved(own))}
        />
      )}
      <Button label="Share" icon="link" onClick={share} />
      {dialog && createPortal(dialog, document.body)}
    </>
  );
}
