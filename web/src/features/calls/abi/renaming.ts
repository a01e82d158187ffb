/** When deployments change places or contracts, the calls that name them have to follow. */

import type { Artifact } from "../../../engine/scenario";
import type { Entry } from "../list";
import { artifacts, calls, type DraftCall, deploymentNames, isDeployment } from "../state";
import { QUOTED } from "./arguments";
import { inputsOf } from "./forms";
import { typeOf } from "./items";
import { recipientOf } from "./parties";

const NAME = new RegExp(`${QUOTED.source}|[\\w$#]+`, "g");

export function followNames(
  entries: Entry[],
  old: DraftCall[] = calls.peek(),
  all: Artifact[] = artifacts.peek(),
): DraftCall[] {
  const list = entries.map(([call]) => call);
  const [before, after] = [deploymentNames(old, all), deploymentNames(list, all)];
  const renamed = new Map<string, string>();
  before.forEach((name, index) => {
    // The name of one that is gone could pass to another, which was not what was meant.
    const heir = after[entries.findIndex(([, was]) => was === index)];
    if (name) renamed.set(name, heir ?? `removed_${name}`);
  });
  const follow = (name: string) => renamed.get(name) ?? name;

  return entries.map(([call, was]) => {
    if (was === undefined) return call;
    const isAimedByAddress = !call.form?.contract && call.to && recipientOf(call)?.deployed;
    const form = isAimedByAddress
      ? { args: [], ...call.form, contract: recipientOf(call)?.name }
      : call.form;
    if (!form) return call;
    const types = inputsOf(call, all).map(typeOf);
    const args = form.args.map((text, index) =>
      types[index]?.includes("address") ? text.replace(NAME, follow) : text,
    );
    const contract = isDeployment(call) ? form.contract : form.contract && follow(form.contract);
    return { ...call, form: { ...form, contract, args } };
  });
}
