/** The selected call as a form: its recipient or contract, its function and its arguments. */

import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import { Field } from "../../../ui/Field";
import { editCall, setRecipient, typedIn } from "../../../workspace/edits";
import type { Edit } from "../../../workspace/history";
import { replaceSelected, selected, setData } from "../list";
import { artifacts, canDeploy, type DraftCall, isDeployment, workspace } from "../state";
import { blank } from "./decoding";
import { type Form, firstCall, formOf, inputsOf } from "./forms";
import { functionsOf, typeOf } from "./items";
import { type Party, parties, recipientOf } from "./parties";

/** The value of the last choice of a list. No name has a space in it. */
const OTHER = "some other";

const problem = (field: string) =>
  workspace.problemAt(`calls.${workspace.selectedCall.value}.${field}`)?.message;
const setForm = (form: Form) => editCall({ data: undefined, form });
const pick = (action: Edit) => workspace.dispatch(action);
const typeIn = (field: string, action: Edit) => workspace.dispatch(typedIn(field, action));

/** It is mounted anew for each call, so that its own choices do not pass to the next. */
export function CallForm() {
  const call = selected();
  const form = formOf(call);
  return (
    <div class="call-form">
      {isDeployment(call) ? (
        <Contract call={call} form={form} />
      ) : (
        <>
          <Recipient call={call} form={form} />
          <FunctionChoice call={call} form={form} />
        </>
      )}
      {form && <Arguments call={call} form={form} />}
    </div>
  );
}

interface Props {
  call: DraftCall;
  form: Form | undefined;
}

function Contract({ call, form }: Props) {
  const offered = artifacts.value.filter(canDeploy).map((one) => one.name);
  function choose(contract: string) {
    const isRaw = contract === OTHER;
    const chosen = isRaw ? undefined : { contract, args: [] };
    replaceSelected({ ...call, data: undefined, form: chosen });
  }
  return (
    <Choice
      label="Contract to deploy"
      value={form?.contract ?? OTHER}
      offered={offered}
      problem={problem("form.contract")}
      onChoose={choose}
    >
      <option value={OTHER}>Raw bytes</option>
    </Choice>
  );
}

function Recipient({ call, form }: Props) {
  const [isTyping, setTyping] = useState(false);
  const name = isTyping ? OTHER : (form?.contract ?? recipientOf(call)?.name ?? OTHER);
  function choose(chosen: string) {
    const party = parties.value.find((one) => one.name === chosen);
    setTyping(!party);
    if (party) pick(editCall(aimedAt(party, call, form)));
    else pick(setRecipient(call.to ?? ""));
  }
  return (
    <>
      <Choice
        label="Recipient"
        value={name}
        offered={parties.value.map((one) => one.name)}
        problem={problem("form.contract")}
        onChoose={choose}
      >
        <option value={OTHER}>Another address</option>
      </Choice>
      {name === OTHER && (
        <Field
          label="Address"
          value={call.to ?? ""}
          placeholder="0x…"
          problem={problem("to")}
          onInput={(to) => {
            setTyping(true);
            typeIn("to", setRecipient(to));
          }}
        />
      )}
    </>
  );
}

/** The function stays, unless the new recipient is known to lack it. */
function aimedAt(party: Party, call: DraftCall, form: Form | undefined): DraftCall {
  const offered = functionsOf(party.artifact).map((one) => one.signature);
  const stays = offered.length === 0 || offered.includes(form?.signature ?? "");
  const deployment = { form: { contract: party.artifact?.name, args: [] } };
  const asked = stays ? form : firstCall(deployment, party.name, artifacts.value).form;
  const contract = party.deployed ? party.name : undefined;
  const next = contract || asked?.signature ? { args: [], ...asked, contract } : undefined;
  return { to: party.address, data: next?.signature ? undefined : call.data, form: next };
}

function FunctionChoice({ call, form }: Props) {
  const [isTyping, setTyping] = useState(false);
  const offered = functionsOf(recipientOf(call)?.artifact).map((one) => one.signature);
  const signature = form?.signature ?? "";
  const isForeign = signature !== "" && !offered.includes(signature);
  function type(text: string) {
    setTyping(true);
    typeIn("signature", text ? setForm({ args: [], ...form, signature: text }) : setData(""));
  }
  function choose(chosen: string) {
    setTyping(chosen === OTHER);
    if (chosen === "") pick(setData(""));
    else if (chosen !== OTHER) pick(setForm({ ...form, signature: chosen, args: [] }));
  }
  const hint = isForeign && offered.length > 0 ? "The ABI has no such function." : undefined;
  return (
    <>
      {offered.length > 0 && (
        <Choice
          label="Function"
          value={isTyping || isForeign ? OTHER : signature}
          offered={offered}
          onChoose={choose}
        >
          <option value="">None: raw bytes</option>
          <option value={OTHER}>Another signature</option>
        </Choice>
      )}
      {(isTyping || isForeign || offered.length === 0) && (
        <Field
          label="Signature"
          value={signature}
          placeholder="transfer(address,uint256)"
          hint={hint}
          problem={problem("form.signature")}
          onInput={type}
        />
      )}
    </>
  );
}

function Arguments({ call, form }: { call: DraftCall; form: Form }) {
  const list = useId();
  const inputs = inputsOf({ ...call, form }, artifacts.value, recipientOf(call)?.artifact);
  function setArgument(index: number, text: string) {
    const args = inputs.map((_, at) => (at === index ? text : (form.args[at] ?? "")));
    typeIn(`argument ${index}`, setForm({ ...form, args }));
  }
  return (
    <>
      {inputs.map((input, index) => (
        <Field
          key={index}
          label={`${input.name || `Argument ${index + 1}`} (${typeOf(input)})`}
          value={form.args[index] ?? ""}
          placeholder={blank(input)}
          list={input.type === "address" ? list : undefined}
          problem={problem(`form.args.${index}`)}
          onInput={(text) => setArgument(index, text)}
        />
      ))}
      <datalist id={list}>
        <option value="caller">Whoever sends this</option>
        {parties.value.map(({ name, address, deployed }) => (
          <option key={name} value={deployed ? name : address}>
            {deployed ? address : name}
          </option>
        ))}
      </datalist>
    </>
  );
}

interface ChoiceProps {
  label: string;
  value: string;
  offered: string[];
  problem?: string;
  onChoose: (value: string) => void;
  /** Options to put after those offered. */
  children: ComponentChildren;
}

function Choice({ label, value, offered, problem, onChoose, children }: ChoiceProps) {
  const id = useId();
  const isGone = value && value !== OTHER && !offered.includes(value);
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        class="input mono"
        value={value}
        aria-invalid={!!problem}
        onChange={(event) => onChoose(event.currentTarget.value)}
      >
        {[...new Set(isGone ? [value, ...offered] : offered)].map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
        {children}
      </select>
      {problem && (
        <p class="bad" role="alert">
          {problem}
        </p>
      )}
    </div>
  );
}
