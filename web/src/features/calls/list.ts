/** The ways in which the list of deployments and calls changes. */

import { effect } from "@preact/signals";
import type { Artifact } from "../../engine/scenario";
import { counted } from "../../panels/format";
import { banner } from "../../workspace/banner";
import { editCall } from "../../workspace/edits";
import { draft, edit, flush, run, selectedCall } from "../../workspace/store";
import {
  abi,
  artifacts,
  calls,
  type DraftCall,
  isBlank,
  isDeployment,
  names,
  senderOf,
} from "./state";

/** A call of the new list, with its index in the old one if it was there. */
export type Entry = [call: DraftCall, was?: number];

const entries = (): Entry[] => calls.peek().map((call, index) => [call, index]);

export const selected = (): DraftCall => calls.value[selectedCall.value] ?? {};

function setList(next: Entry[], call: number, step: 0 | "end" = 0): void {
  const list = abi.peek()?.followNames(next) ?? next.map(([one]) => one);
  edit((old) => ({ ...old, calls: list, moment: { ...old.moment, call, step } }));
  flush();
}

/** Someone who is looking at the end of one call wants to see the end of the next. */
const sameEnd = () => (run.view.peek()?.done ? "end" : 0);

/** Repeats the selected call. After a deployment, it calls what was deployed. */
export function addCall(): void {
  const model = selected();
  const name = names.peek()[selectedCall.peek()];
  const call = name ? abi.peek()?.firstCall(model, name, artifacts.peek()) : model;
  setList([...entries(), [call ?? senderOf(model)]], calls.peek().length, sameEnd());
}

export function deploy(artifact: Artifact): void {
  const form = { contract: artifact.name, args: [] };
  // The call that a draft makes when it lists none would only be in the way.
  const kept = calls.peek().length === 1 && isBlank(selected()) ? [] : entries();
  setList([...kept, [{ ...senderOf(selected()), kind: "deploy", form }]], kept.length);
}

export function replaceSelected(call: DraftCall): void {
  const index = selectedCall.peek();
  setList(entries().with(index, [call, index]), index);
}

export function moveSelected(by: 1 | -1): void {
  const from = selectedCall.peek();
  const list = entries();
  if (!list[from + by]) return;
  list.splice(from + by, 0, ...list.splice(from, 1));
  setList(list, from + by);
}

/** A deployment takes the calls to it along. */
export function removeSelected(): void {
  const index = selectedCall.peek();
  const name = names.peek()[index];
  const isAimedAtIt = (call: DraftCall) => name && abi.peek()?.recipientOf(call)?.name === name;
  keepOnly(
    (call, at) => at !== index && !isAimedAtIt(call),
    (gone) =>
      gone > 1
        ? `Removed ${name} and ${counted(gone - 1, "call")} to it.`
        : "Removed from the list.",
  );
}

/** Storage is what the listed calls leave behind, so to reset it is to forget them. */
export function resetStorage(): void {
  keepOnly(
    (call, at) => isDeployment(call) || at === selectedCall.peek(),
    (gone) => `Storage is reset: ${counted(gone, "other call")} removed.`,
    sameEnd(),
  );
}

function keepOnly(
  isKept: (call: DraftCall, index: number) => boolean,
  message: (gone: number) => string,
  step: 0 | "end" = 0,
): void {
  const [before, index] = [calls.peek(), selectedCall.peek()];
  const kept = entries().filter(([call], at) => isKept(call, at));
  const nearest = kept.findLastIndex(([, was = 0]) => was <= index);
  setList(kept, Math.max(nearest, 0), step);
  function undo() {
    edit((old) => ({ ...old, calls: before, moment: { ...old.moment, call: index } }));
    flush();
  }
  const action = { label: "Undo", run: undo };
  const offer = { message: message(before.length - kept.length), action };
  banner.value = offer;
  // After any later change, going back would lose that too.
  flush().then(() => {
    const settled = draft.peek().calls;
    effect(function (this: { dispose(): void }) {
      if (draft.value.calls === settled) return;
      this.dispose();
      if (banner.peek() === offer) banner.value = null;
    });
  });
}

/** Raw bytes take the place of a form's arguments, but still go to the same deployment. */
export function setData(data: string): void {
  const call = selected();
  const contract = isDeployment(call) ? undefined : call.form?.contract;
  editCall({ data, form: contract ? { contract, args: [] } : undefined });
}

/** An address takes the place of a deployment's name. */
export function setRecipient(to: string): void {
  const { form } = selected();
  editCall({ to, form: form?.signature ? { ...form, contract: undefined } : undefined });
}

/** The origin goes along with the caller, unless it was set apart. */
export function setSender(caller: string): void {
  const { origin, caller: old } = selected();
  editCall({ caller, origin: origin === old ? undefined : origin });
}
