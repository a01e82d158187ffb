/** Fits the list of calls to newly compiled contracts, keeping all of it that still has a meaning. */

import type { Draft } from "../../../engine/scenario";
import { firstCall, inputsOf } from "../abi/forms";
import { functionsOf, type Item } from "../abi/items";
import { followNames } from "../abi/renaming";
import type { Entry } from "../list";
import {
  artifactOf,
  canDeploy,
  type DraftCall,
  deploymentNames,
  isBlank,
  isDeployment,
  senderOf,
} from "../state";
import { argumentsFor } from "./parameters";
import type { Build } from "./standard-json";

const deployment = (contract: string, neighbour?: DraftCall): DraftCall => ({
  ...senderOf(neighbour),
  kind: "deploy",
  form: { contract, args: [] },
});

export function callsFor(draft: Draft, build: Build) {
  const old = draft.calls ?? [];
  let entries = followFunctions(followContracts(draft, build), draft, build);
  entries = followParameters(entries, draft, build);
  // A list that deploys nothing is the user's choice only once the same contract was on offer.
  const isNew = !draft.artifacts?.some((one) => one.name === build.main.name);
  const deployed = entries.some(([call]) => build.artifacts.some(isDeployedBy(call)));
  if (canDeploy(build.main) && !deployed && isNew) entries = withMain(entries, draft, build);
  const missing = Object.keys(build.libraries).filter(
    (name) => !entries.some(([call]) => isDeployedBy(call)({ name })),
  );
  entries = [...missing.map((name): Entry => [deployment(name, old[0])]), ...entries];
  const selected = entries.findIndex(([, was]) => was === (draft.moment?.call ?? 0));
  const removed = old.length - entries.filter(([, was]) => was !== undefined).length;
  return {
    announce:
      removed > 0 ? `The new code has no place for ${removed} of the list's entries.` : undefined,
    calls: followNames(entries, old, [...build.artifacts, ...(draft.artifacts ?? [])]),
    selected: selected < 0 ? Math.max(entries.length - 1, 0) : selected,
  };
}

const isDeployedBy = (call: DraftCall) => (artifact: { name: string }) =>
  isDeployment(call) && call.form?.contract === artifact.name;

/** A contract that is gone was either renamed, or replaced by one that its calls do not fit. */
function followContracts(draft: Draft, build: Build): Entry[] {
  const old = draft.calls ?? [];
  const before = draft.artifacts ?? [];
  const all = [...build.artifacts, ...before.filter((one) => one.added)];
  const newcomers = [...build.artifacts, build.main].filter(
    (one) => canDeploy(one) && !before.some(({ name }) => name === one.name),
  );
  const names = deploymentNames(old, before);
  const dropped = new Set<DraftCall>();
  const entries = old.map((call, index): Entry => {
    const { form } = call;
    if (!isDeployment(call) || !form || all.some(isDeployedBy(call))) return [call, index];
    const own = old.filter((one) => !isDeployment(one) && one.form?.contract === names[index]);
    const wanted = own.flatMap((one) => one.form?.signature ?? []);
    const successor = newcomers.findLast(
      (one) =>
        wanted.length === 0 || functionsOf(one).some((item) => wanted.includes(item.signature)),
    );
    if (successor) return [{ ...call, form: { ...form, contract: successor.name } }, index];
    // With no new contract, the source is being rewritten: the list flags what is missing.
    if (newcomers.length === 0 && canDeploy(build.main)) return [call, index];
    for (const one of [call, ...own]) dropped.add(one);
    return [call, index];
  });
  return entries.filter(([call]) => !dropped.has(call));
}

/** A call follows a function that has changed its name or its types, but not both. */
function followFunctions(entries: Entry[], draft: Draft, build: Build): Entry[] {
  const [old, before] = [draft.calls ?? [], draft.artifacts ?? []];
  const names = deploymentNames(old, before);
  const typesOf = (item: Item) => item.signature.slice(item.name.length);
  return entries.map(([call, was]): Entry => {
    const { form } = call;
    const index = form?.contract && !isDeployment(call) ? names.indexOf(form.contract) : -1;
    const now = entries.find(([, at]) => at === index)?.[0];
    if (!form || !now) return [call, was];
    const had = functionsOf(artifactOf(old[index] ?? {}, before));
    const has = functionsOf(artifactOf(now, build.artifacts));
    const [gone] = lacking(had, has).filter((item) => item.signature === form.signature);
    // A contract that is being written from scratch gets its first function.
    const isWaiting = had.length === 0 && !form.signature && (call.data || "0x") === "0x";
    const [successor, rival] = lacking(has, had).filter(
      (item) => isWaiting || (gone && (item.name === gone.name || typesOf(item) === typesOf(gone))),
    );
    return [
      successor && !rival ? { ...call, form: { ...form, signature: successor.signature } } : call,
      was,
    ];
  });
}

function followParameters(entries: Entry[], draft: Draft, build: Build): Entry[] {
  const [old, before] = [draft.calls ?? [], draft.artifacts ?? []];
  const names = deploymentNames(old, before);
  return entries.map(([call, was]): Entry => {
    const earlier = old[was ?? -1];
    const deployedAt = isDeployment(call) ? was : names.indexOf(call.form?.contract ?? "");
    const deploying = entries.find(([, at]) => at === deployedAt)?.[0];
    const artifact = deploying && artifactOf(deploying, build.artifacts);
    const oldArtifact = artifactOf(old[deployedAt ?? -1] ?? {}, before);
    if (!earlier || !call.form || !artifact || !oldArtifact?.abi) return [call, was];
    const had = inputsOf(earlier, before, oldArtifact);
    const has = inputsOf(call, build.artifacts, artifact);
    const args = argumentsFor(has, had, call.form.args);
    return [{ ...call, form: { ...call.form, args } }, was];
  });
}

const lacking = (items: Item[], others: Item[]) =>
  items.filter((item) => !others.some(({ signature }) => signature === item.signature));

/** Calls that went to the program, as an evm.codes link's do, now go to the deployment. */
function withMain(entries: Entry[], draft: Draft, { main, artifacts }: Build): Entry[] {
  const deploying = deployment(main.name, entries[0]?.[0]);
  const first = firstCall(deploying, main.name, artifacts);
  const toProgram = (call: DraftCall) =>
    !isDeployment(call) &&
    !call.form?.contract &&
    [undefined, draft.program?.address].includes(call.to);
  const aimed = entries.map(([call, was]): Entry => {
    if (!toProgram(call)) return [call, was];
    const form = isBlank(call) ? first.form : { args: [], ...call.form, contract: main.name };
    return [{ ...call, form }, was];
  });
  const isCalled = entries.some(([call]) => toProgram(call));
  return isCalled ? [[deploying], ...aimed] : [...aimed, [deploying], [first]];
}
