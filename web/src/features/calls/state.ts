/** What the parts of this folder share. It is small, since every visitor loads it. */

import { computed, signal } from "@preact/signals";
import type { Artifact } from "../../engine/scenario";
import type { DraftCall } from "../../workspace/document";
import type { Workspace } from "../../workspace/workspace";

export type { DraftCall };

/** Set by `startCalls`, before anything else here is used. */
export let workspace: Workspace;

export function attach(given: Workspace): void {
  workspace = given;
}

/** All that needs the ABI library. Null until `loadAbi` has fetched it. */
export const abi = signal<typeof import("./abi") | null>(null);

export function fetched<Module>(name: string, loading: Promise<Module>): Promise<Module> {
  return loading.catch(() => {
    throw new Error(`The ${name} could not be downloaded. Check the connection and reload.`);
  });
}

export type CompilerStatus =
  | { state: "idle" }
  | { state: "downloading"; fraction: number }
  | { state: "compiling"; stop: () => void }
  /** For a reason other than the source, so that it is worth trying again. */
  | { state: "failed" };

export const compilerStatus = signal<CompilerStatus>({ state: "idle" });

/** Python reads a pasted artifact out of the editor's text; the draft holds all others. */
export const artifacts = computed<Artifact[]>(() => {
  const held = workspace.draft.value.artifacts ?? [];
  if (workspace.language.value !== "evm") return held;
  const read = workspace.run.scenario.value?.artifacts ?? [];
  return [...read.filter((one) => !one.added), ...held.filter((one) => one.added)];
});

/** A draft without calls makes one, to the program. */
export const calls = computed<DraftCall[]>(() =>
  workspace.draft.value.calls?.length ? workspace.draft.value.calls : [{}],
);

export const isDeployment = (call: DraftCall) => call.kind === "deploy";

export const isBlank = (call: DraftCall) => !call.form && (call.data ?? "0x") === "0x";

/** One plain call needs no list. */
export const isListed = computed(() => calls.value.length > 1 || calls.value.some(isDeployment));

export const canDeploy = (artifact: Artifact) => artifact.creation.length > 2;

export function artifactOf(deployment: DraftCall, all: Artifact[]): Artifact | undefined {
  const { form, data } = deployment;
  return all.find((one) =>
    form?.contract ? one.name === form.contract : canDeploy(one) && data?.startsWith(one.creation),
  );
}

/** For each deployment, the name by which others refer to it: "Token", then "Token#2". */
export function deploymentNames(list: DraftCall[], all: Artifact[]): (string | undefined)[] {
  const counts = new Map<string, number>();
  return list.map((call) => {
    if (!isDeployment(call)) return undefined;
    const name = call.form?.contract ?? artifactOf(call, all)?.name ?? "Contract";
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count > 1 ? `${name}#${count}` : name;
  });
}

export const names = computed(() => deploymentNames(calls.value, artifacts.value));

/** Who sends a call and with how much gas: what a new call takes over from its neighbour. */
export function senderOf({ caller, origin, gas, gasPrice }: DraftCall = {}): DraftCall {
  return { caller, origin, gas, gasPrice };
}
