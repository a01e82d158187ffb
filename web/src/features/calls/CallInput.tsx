import { useState } from "preact/hooks";
import { classes, ether } from "../../panels/format";
import { Panel } from "../../panels/Panel";
import { DraftField } from "../../workspace/DraftField";
import { CallList } from "./CallList";
import { ListChanges, ListTools } from "./ListTools";
import { selected, setData, setSender } from "./list";
import { Selectors } from "./Selectors";
import { abi, artifacts, isDeployment, workspace } from "./state";

/** The list of calls, and what is sent with the selected one. */
export function CallInput() {
  const [wantsForm, setWantsForm] = useState(false);
  const index = workspace.selectedCall.value;
  const typed = selected();
  const call = workspace.run.scenario.value?.calls[index];
  const deploying = isDeployment(typed);
  const amount = call && call.value !== "0" && ether(call.value);
  const hasForm = artifacts.value.length > 0 || typed.form || (wantsForm && !deploying);
  const CallForm = hasForm && abi.value?.CallForm;
  const hasAbi = abi.value?.recipientOf(typed)?.artifact?.abi;
  // A contract's creation code is pages long, and its form says all there is to say.
  const hasBytes = !(deploying && abi.value?.formOf(typed));
  return (
    <Panel name="Input" detail={amount && `sends ${amount}`} tools={<ListChanges />}>
      <CallList />
      <ListTools onSignature={hasForm || deploying ? undefined : () => setWantsForm(true)} />
      <div class="call-input">
        {CallForm && <CallForm key={index} />}
        <div class={classes("fields", CallForm && "with-sender")}>
          {hasBytes && (
            <DraftField
              path={`calls.${index}.data`}
              label={deploying ? "Creation bytes, then arguments" : "Calldata"}
              placeholder="0x"
              lines={1}
              edit={setData}
            />
          )}
          {CallForm && <DraftField path={`calls.${index}.caller`} label="From" edit={setSender} />}
          <DraftField path={`calls.${index}.value`} label="Value" placeholder="0 wei" />
        </div>
        {!deploying && !hasAbi && <Selectors calldata={call?.data ?? ""} />}
      </div>
    </Panel>
  );
}
