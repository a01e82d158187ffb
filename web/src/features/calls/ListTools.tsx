/** The buttons that change the list. They stay in place as it changes, and so does the focus. */

import { useState } from "preact/hooks";
import { Button } from "../../ui/Button";
import { lazy } from "../../ui/lazy";
import { useWorkspace } from "../../workspace/context";
import { isDeployment, useCallList } from "./list";
import "./contracts.css";

const TOOL = { class: "quiet small" };
const ICON = { ...TOOL, iconOnly: true };

const Contracts = lazy(async () => (await import("./Contracts")).Contracts);

export function ListTools({ offersSignature }: { offersSignature: boolean }) {
  const list = useCallList();
  const [isChoosing, setChoosing] = useState(false);
  const isPlain = !list.hasArtifacts.value && !isDeployment(list.selected.value);
  return (
    <div class="list-tools">
      <Button
        {...TOOL}
        label={isPlain ? "Call again" : "Add a call"}
        icon="plus"
        onClick={() => list.change("add")}
      />
      <Button
        {...TOOL}
        label="Deploy…"
        hint="Deploy a compiled contract"
        onClick={() => setChoosing(true)}
      />
      {offersSignature && (
        <Button
          {...TOOL}
          label="Signature…"
          hint="Write the input as a function and its arguments"
          onClick={() => {
            list.wantsForm.value = true;
          }}
        />
      )}
      {isChoosing && <Contracts onClose={() => setChoosing(false)} />}
    </div>
  );
}

/** For the panel's heading, once there is a list. */
export function ListChanges() {
  const list = useCallList();
  const selected = useWorkspace().selectedCall.value;
  if (!list.isListed.value) return null;
  return (
    <div class="list-changes">
      {list.calls.value.some((call, at) => !isDeployment(call) && at !== selected) && (
        <Button
          {...TOOL}
          label="Reset storage"
          hint="Forget the other calls. The deployments and the selected call stay."
          onClick={() => list.change("reset")}
        />
      )}
      <Button {...ICON} label="Move up" icon="up" onClick={() => list.change("up")} />
      <Button {...ICON} label="Move down" icon="down" onClick={() => list.change("down")} />
      <Button
        {...ICON}
        label="Remove from the list"
        icon="close"
        onClick={() => list.change("remove")}
      />
    </div>
  );
}
