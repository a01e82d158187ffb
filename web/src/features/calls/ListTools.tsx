/** The buttons that change the list. They stay in place as it changes, and so does the focus. */

import { useState } from "preact/hooks";
import { Button } from "../../ui/Button";
import { loadAbi } from "./abi-loading";
import { addCall, moveSelected, removeSelected, resetStorage, selected } from "./list";
import { abi, artifacts, calls, isDeployment, isListed, workspace } from "./state";
import "./contracts.css";

const TOOL = { class: "quiet small" };
const ICON = { ...TOOL, iconOnly: true };

/** `onSignature` is given while the call has no form on show. */
export function ListTools({ onSignature }: { onSignature?: () => void }) {
  const [isChoosing, setChoosing] = useState(false);
  const isPlain = artifacts.value.length === 0 && !isDeployment(selected());
  const Contracts = isChoosing && abi.value?.Contracts;
  const withAbi = (action: () => void) => () => loadAbi().then(action, workspace.showError);
  return (
    <div class="list-tools">
      <Button
        {...TOOL}
        label={isPlain ? "Call again" : "Add a call"}
        icon="plus"
        onClick={addCall}
      />
      <Button
        {...TOOL}
        label="Deploy…"
        hint="Deploy a compiled contract"
        onClick={withAbi(() => setChoosing(true))}
      />
      {onSignature && (
        <Button
          {...TOOL}
          label="Signature…"
          hint="Write the input as a function and its arguments"
          onClick={withAbi(onSignature)}
        />
      )}
      {Contracts && <Contracts onClose={() => setChoosing(false)} />}
    </div>
  );
}

/** For the panel's heading, once there is a list. */
export function ListChanges() {
  const list = calls.value;
  if (!isListed.value) return null;
  return (
    <div class="list-changes">
      {list.some((call, at) => !isDeployment(call) && at !== workspace.selectedCall.value) && (
        <Button
          {...TOOL}
          label="Reset storage"
          hint="Forget the other calls. The deployments and the selected call stay."
          onClick={resetStorage}
        />
      )}
      <Button {...ICON} label="Move up" icon="up" onClick={() => moveSelected(-1)} />
      <Button {...ICON} label="Move down" icon="down" onClick={() => moveSelected(1)} />
      <Button {...ICON} label="Remove from the list" icon="close" onClick={removeSelected} />
    </div>
  );
}
