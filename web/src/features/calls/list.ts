/** The ways in which the list of deployments and calls changes. */

import type { Artifact } from "../../engine/scenario";
import { counted } from "../../panels/format";
import { withMoment } from "../../workspace/document";
import { edit, editCall } from "../../workspace/edits";
import type { Edit } from "../../workspace/history";
import {
  abi,
  artifacts,
  calls,
  type DraftCall,
  isBlank,
  isDeployment,
  names,
  senderOf,
  workspace,
} from "./state";

/** A call of the new list, with its index in the old one if it was there. */
export type Entry = [call: DraftCall, was?: number];

const entries = (): Entry[] => calls.peek().map((call, index) => [call, index]);

export const selected = (): DraftCall => calls.value[workspace.selectedCall.value] ?? {};

function setList(next: Entry[], call: number, step: 0 | "end" = 0, announce?: string): void {
  const list = abi.peek()?.followNames(next) ?? next.map(([one]) => one);
  workspace.dispatch(edit((old) => withMoment({ ...old, calls: list }, { call, step }), announce));
}

/** Someone who is looking at the end of one call wants to see the end of the next. */
const sameEnd = () => (workspace.run.view.peek()?.done ? "end" : 0);

/** Repeats the selected call. After a deployment, it calls what was deployed. */
export function addCall(): void {
  const model = selected();
  const name = names.peek()[workspace.selectedCall.peek()];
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
  const index = workspace.selectedCall.peek();
  setList(entries().with(index, [call, index]), index);
}

export function moveSelected(by: 1 | -1): void {
  const from = workspace.selectedCall.peek();
  const list = entries();
  if (!list[from + by]) return;
  list.splice(from + by, 0, ...list.splice(from, 1));
  setList(list, from + by);
}

/** A deployment takes the calls to it along. */
export function removeSelected(): void {
  const index = workspace.selectedCall.peek();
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
    (call, at) => isDeployment(call) || at === workspace.selectedCall.peek(),
    (gone) => `Storage is reset: ${counted(gone, "other call")} removed.`,
    sameEnd(),
  );
}

function keepOnly(
  isKept: (call: DraftCall, index: number) => boolean,
  message: (gone: number) => string,
  step: 0 | "end" = 0,
): void {
  const [before, index] = [calls.peek(), workspace.selectedCall.peek()];
  const kept = entries().filter(([call], at) => isKept(call, at));
  const nearest = kept.findLastIndex(([, was = 0]) => was <= index);
  setList(kept, Math.max(nearest, 0), step, message(before.length - kept.length));
}

/** Raw bytes take the place of a form's arguments, but still go to the same deployment. */
export function setData(data: string): Edit {
  const call = selected();
  const contract = isDeployment(call) ? undefined : call.form?.contract;
  return editCall({ data, form: contract ? { contract, args: [] } : undefined });
}

/** The origin goes along with the caller, unless it was set apart. */
export function setSender(caller: string): Edit {
  const { origin, caller: old } = selected();
  return editCall({ caller, origin: origin === old ? undefined : origin });
}
