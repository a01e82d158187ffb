import { ether } from "../panels/format";
import { Panel } from "../panels/Panel";
import { editCall } from "../store/edits";
import { draft, run, selectedCall } from "../store/store";
import { DraftField } from "./Field";
import { Selectors } from "./Selectors";

/** What is sent with the selected call. */
export function CallInput() {
  const index = selectedCall.value;
  const typed = draft.value.calls?.[index];
  const call = run.scenario.value?.calls[index];
  const deploying = typed?.kind === "deploy";
  const amount = call && call.value !== "0" && ether(call.value);
  return (
    <Panel name="Input" detail={amount && `sends ${amount}`}>
      <div class="call-input">
        <div class="fields">
          <DraftField
            path={`calls.${index}.data`}
            label={deploying ? "Creation bytes, then arguments" : "Calldata"}
            placeholder="0x"
            lines={1}
            onInput={(data) => editCall({ data })}
          />
          <DraftField path={`calls.${index}.value`} label="Value" placeholder="0 ether" />
        </div>
        {!deploying && <Selectors calldata={call?.data ?? ""} />}
      </div>
    </Panel>
  );
}
