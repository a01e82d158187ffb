import { useState } from "preact/hooks";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Field } from "../../ui/Field";
import { useWorkspace } from "../../workspace/context";
import { withFile } from "../../workspace/document";
import { edit } from "../../workspace/edits";
import "./project.css";

export function NewFile() {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button
        label="New file"
        icon="plus"
        iconOnly
        class="quiet small"
        onClick={() => setOpen(true)}
      />
      {isOpen && <NameDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function NameDialog({ onClose }: { onClose: () => void }) {
  const { draft, dispatch } = useWorkspace();
  const [typed, setTyped] = useState("");
  const [fault, setFault] = useState("");
  function add(event?: Event) {
    event?.preventDefault();
    const path = typed.trim().replace(/^\.\//, "");
    const name = path.endsWith(".sol") ? path : `${path}.sol`;
    const taken = ["main.sol", ...(draft.peek().sources ?? []).map((file) => file.name)];
    if (!path) return setFault("Give the file a name.");
    if (taken.includes(name)) return setFault(`There is a ${name} already.`);
    dispatch(edit((now) => withFile(now, name, "")));
    onClose();
  }
  return (
    <Dialog title="New file" size="small" onClose={onClose}>
      <form class="new-file" onSubmit={add}>
        <Field label="Path" value={typed} placeholder="Maths.sol" onInput={setTyped} />
        <p class={fault ? "bad" : "faint"} role={fault ? "alert" : undefined}>
          {fault || 'Import it by its path: import "./Maths.sol";'}
        </p>
        <Button label="Add" class="primary" onClick={add} />
      </form>
    </Dialog>
  );
}
