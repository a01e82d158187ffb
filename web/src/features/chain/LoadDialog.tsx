import { useEffect, useState } from "preact/hooks";
import type { ChainTarget } from "../../engine/protocol";
import { Dialog, type DialogProps } from "../../ui/Dialog";
import { Field } from "../../ui/Field";
import { useWorkspace } from "../../workspace/context";
import { LoadForm } from "./LoadForm";
import { takeOffered } from "./start";

export function LoadDialog({ onClose }: DialogProps) {
  const { engine } = useWorkspace();
  const [text, setText] = useState(takeOffered);
  const [read, setRead] = useState<{ text: string; target: ChainTarget | null }>();
  useEffect(() => {
    engine.request("chainTarget", { text }).then(({ target }) => setRead({ text, target }), String);
  }, [text]);
  return (
    <Dialog title="Load from a chain" size="small" onClose={onClose}>
      <LoadForm
        text={text}
        target={read?.target ?? null}
        isUnread={read?.text !== text}
        onLoaded={onClose}
      >
        <Field
          label="Transaction hash, address or explorer link"
          value={text}
          placeholder="0x…"
          autofocus={!text}
          onInput={setText}
        />
      </LoadForm>
    </Dialog>
  );
}
