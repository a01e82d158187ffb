/** Who can be called or named in an argument: deployments, the program, and what calls create. */

import { computed, effect, signal } from "@preact/signals";
import * as ContractAddress from "ox/ContractAddress";
import type { Artifact, Hex, Scenario } from "../../../engine/scenario";
import type { Survey } from "../../../engine/view";
import { shortened } from "../../../panels/format";
import {
  artifactOf,
  artifacts,
  calls,
  type DraftCall,
  deploymentNames,
  isDeployment,
  names,
  workspace,
} from "../state";

export interface Party {
  name: string;
  /** Unknown until the list has been read. */
  address?: Hex;
  artifact?: Artifact;
  /** Calls follow a deployment by its name. Any other party they know by address. */
  deployed: boolean;
}

/** Only deployments raise a caller's nonce, so their addresses are known before anything runs. */
export function addressesOf({ calls, accounts, artifacts }: Scenario): Map<string, Hex> {
  const nonces = new Map(accounts.map(({ address, nonce }) => [address, BigInt(nonce)]));
  const named = deploymentNames(calls, artifacts);
  const addresses = new Map<string, Hex>();
  calls.forEach(({ caller }, index) => {
    const name = named[index];
    if (!name) return;
    const nonce = nonces.get(caller) ?? 0n;
    nonces.set(caller, nonce + 1n);
    addresses.set(name, ContractAddress.fromCreate({ from: caller as `0x${string}`, nonce }));
  });
  return addresses;
}

const addresses = computed(() =>
  workspace.run.scenario.value ? addressesOf(workspace.run.scenario.value) : new Map<string, Hex>(),
);

/** As of the last time that all calls had run, so that it does not flicker with each edit. */
const surveyed = signal<Survey["contracts"]>([]);
effect(() => {
  const survey = workspace.run.survey.value;
  if (!survey?.results.every(Boolean)) return;
  const isSame = JSON.stringify(survey.contracts) === JSON.stringify(surveyed.peek());
  if (!isSame) surveyed.value = survey.contracts;
});

export const parties = computed<Party[]>(() => {
  const all = artifacts.value;
  const list: Party[] = calls.value.flatMap((call, index) => {
    const name = names.value[index];
    if (!name) return [];
    const artifact = artifactOf(call, all);
    return { name, address: addresses.value.get(name), artifact, deployed: true };
  });
  const program = workspace.run.scenario.value?.program;
  if (program && program.code !== "0x") {
    const artifact = all.find((one) => one.runtime === program.code);
    list.push({ name: "program", address: program.address, artifact, deployed: false });
  }
  for (const { address, label } of surveyed.value) {
    if (list.some((one) => one.address === address)) continue;
    const artifact = all.find((one) => one.name === label);
    const namesakes = surveyed.value.filter((one) => one.label === label).length - 1;
    const name = label && !namesakes ? label : `${label ? `${label}@` : ""}${shortened(address)}`;
    list.push({ name, address, artifact, deployed: false });
  }
  return list;
});

export const partyAt = (address: Hex | undefined) =>
  parties.value.find((one) => one.address && one.address === address?.trim().toLowerCase());

export function recipientOf(call: DraftCall): Party | undefined {
  if (isDeployment(call)) return undefined;
  const name = call.form?.contract;
  if (name) return parties.value.find((one) => one.deployed && one.name === name);
  return partyAt(call.to ?? workspace.run.scenario.value?.program.address);
}
