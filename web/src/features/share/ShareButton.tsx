import { createPortal } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../../ui/Button";
import { useWorkspace } from "../../workspace/context";
import { displaced } from "./address";
import { openSaved } from "./drafts";
import "./share-button.css";

type DialogModule = typeof import("./ShareDialog");

export function ShareButton() {
  const { draft, run, dispatch, showError } = useWorkspace();
  const [dialog, setDialog] = useState<DialogModule | null>(null);
  const own = displaced.value;

  function share() {
    if (run.running.peek()) run.pause();
    import("./ShareDialog").then(setDialog, showError);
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
      {dialog &&
        createPortal(<dialog.ShareDialog onClose={() => setDialog(null)} />, document.body)}
    </>
  );
}
