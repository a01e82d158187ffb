import type { ComponentType } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { DialogProps } from "../ui/Dialog";
import { useWorkspace } from "../workspace/context";
import { DIALOGS } from "./features";

/** Shows the dialog that `workspace.dialog` names. */
export function Dialogs() {
  const { dialog, showError } = useWorkspace();
  const name = dialog.value;
  const [loaded, setLoaded] = useState<Record<string, ComponentType<DialogProps>>>({});
  function close() {
    // A dialog that has opened another closes after it.
    if (dialog.peek() === name) dialog.value = null;
  }
  useEffect(() => {
    if (!name || loaded[name]) return;
    DIALOGS[name as keyof typeof DIALOGS]().then(
      (component) => setLoaded((others) => ({ ...others, [name]: component })),
      () => {
        close();
        showError(
          "That part of the page could not be downloaded. Check the connection and reload.",
        );
      },
    );
  }, [name]);
  const Shown = name && loaded[name];
  return Shown ? <Shown onClose={close} /> : null;
}
