import { createPortal } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../../ui/Button";
import { draft, problemOf, run } from "../../workspace/store";
import { displaced, openSaved } from "./address";
import "./share-button.css";

type DialogModule = typeof import("./ShareDialog");

export function ShareButton() {
  const [dialog, setDialog] = useState<DialogModule | null>(null);
  const own = displaced.value;

  function share() {
    if (run.running.peek()) run.pause();
    import("./ShareDialog").then(setDialog, (error) => {
      run.notice.value = problemOf(error).message;
    });
  }

  return (
    <>
      {own && own.draft.program?.source !== draft.value.program?.source && (
        <Button
          label="Your draft"
          icon="origin"
          hint="Return to what you were working on. It is still saved."
          class="quiet own-draft"
          onClick={() => openSaved(own)}
        />
      )}
      <Button label="Share" icon="link" onClick={share} />
      {dialog &&
        createPortal(<dialog.ShareDialog onClose={() => setDialog(null)} />, document.body)}
    </>
  );
}
