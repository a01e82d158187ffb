/** Takes compiled contracts from a file or a paste, to deploy beside those of the editor. */

import type { Artifact, Draft, SourceFile } from "../../../engine/scenario";
import { FIRST_ADDED_FILE } from "../../../workspace/document";
import { edit } from "../../../workspace/edits";
import { artifacts, workspace } from "../state";

/** `fallback` names a contract whose output does not. Rejects with a message for the user. */
export async function addContracts(text: string, fallback: string): Promise<void> {
  const read = await readContracts(text);
  const firstFile =
    Math.max(FIRST_ADDED_FILE - 1, ...(workspace.draft.peek().sources ?? []).map((one) => one.id)) +
    1;
  const numbers = new Map(read.sources.map(({ id }, index) => [id, firstFile + index]));
  const sources = read.sources.map((file, index) => ({ ...file, id: firstFile + index }));
  const taken = new Set(artifacts.peek().flatMap((one) => (one.added ? [] : one.name)));
  const added = read.artifacts.map((artifact): Artifact => {
    const isNameless = artifact.name === "Contract";
    let name = (isNameless ? fallback : artifact.name).replace(/[^\w$]/g, "_") || "Contract";
    while (taken.has(name)) name += "_";
    taken.add(name);
    const creationMap = renumbered(artifact.creationMap, numbers);
    const runtimeMap = renumbered(artifact.runtimeMap, numbers);
    return { ...artifact, name, creationMap, runtimeMap, added: true };
  });
  // A contract that is added again takes the place of its earlier build.
  const isKept = (one: Artifact) => !one.added || !added.some(({ name }) => name === one.name);
  change((old) => ({
    artifacts: [...(old.artifacts ?? []).filter(isKept), ...added],
    sources: [...(old.sources ?? []), ...sources],
  }));
}

export function removeContract(name: string): void {
  change((old) => ({ artifacts: old.artifacts?.filter((one) => !one.added || one.name !== name) }));
}

/** Also drops the added files that no source map points into any more. */
function change(parts: (old: Draft) => Draft): void {
  workspace.dispatch(
    edit((old) => {
      const next = { ...old, ...parts(old) };
      const maps = (next.artifacts ?? []).flatMap((one) => [one.creationMap, one.runtimeMap]);
      const used = new Set(maps.flatMap((map) => map?.split(";").map((one) => one.split(":")[2])));
      const sources = next.sources?.filter(({ id }) => id < FIRST_ADDED_FILE || used.has(`${id}`));
      return { ...next, sources };
    }),
  );
}

async function readContracts(
  source: string,
): Promise<{ artifacts: Artifact[]; sources: SourceFile[] }> {
  const check = (contract?: string) =>
    workspace.engine.request("check", {
      draft: { fork: workspace.fork.peek(), program: { source, contract } },
    });
  let loaded = await check();
  const [first] = loaded.understanding?.contracts ?? [];
  if (!loaded.scenario && first) loaded = await check(first);
  const { scenario, understanding, problems } = loaded;
  if (understanding?.opens) throw new Error("this is a link or a scenario; open it in the editor");
  if (!scenario) throw new Error(problems[0]?.message);
  if (scenario.artifacts.length > 0) return scenario;
  const creation = understanding?.creation ?? scenario.program.code;
  return { artifacts: [{ name: "Contract", creation, runtime: "0x" }], sources: [] };
}

/** Each output numbers its files from 0. A file whose text it lacks must match no other's. */
function renumbered(map: string | undefined, numbers: Map<number, number>): string | undefined {
  if (numbers.size === 0) return undefined;
  return map?.replace(
    /((?:^|;)[^:;]*:[^:;]*:)(\d+)/g,
    (_, before, file) => before + (numbers.get(Number(file)) ?? -1),
  );
}
