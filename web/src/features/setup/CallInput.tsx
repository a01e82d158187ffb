import { useState } from "preact/hooks";
import { classes, ether } from "../../panels/format";
import { Panel } from "../../panels/Panel";
import { DraftField } from "../../ui/Field";
import { run, selectedCall } from "../../workspace/store";
import { CallList } from "../calls/CallList";
import { ListChanges, ListTools } from "../calls/ListTools";
import { selected, setData, setSender } from "../calls/list";
import { abi, artifacts, isDeployment } from "../calls/state";
import { Selectors } from "./Selectors";

/** The list of calls, and what is sent with the selected one. */
export function CallInput() {
  const [wantsForm, setWantsForm] = useState(false);
  const index = selectedCall.value;
  const typed = selected();
  const call = run.scenario.value?.calls[index];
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
              onInput={setData}
            />
          )}
          {CallForm && (
            <DraftField path={`calls.${index}.caller`} label="From" onInput={setSender} />
          )}
          <DraftField path={`calls.${index}.value`} label="Value" placeholder="0 wei" />
        </div>
        {!deploying && !hasAbi && <Selectors calldata={call?.data ?? ""} />}
      </div>
    </Panel>
  );
}
