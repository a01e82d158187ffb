/** Hands a project's files to Python, and opens what it makes of them. */

import type { ProjectNeeds } from "../../engine/protocol";
import { solc } from "../../engine/solc/client";
import { edit } from "../../workspace/edits";
import type { Workspace } from "../../workspace/workspace";
import type { Folder } from "./folders";
import { progress } from "./progress";

/** Shows progress, and any failure. Python reads one project at a time. */
export async function whileOpening(workspace: Workspace, task: () => Promise<void>): Promise<void> {
  if (progress.peek()) return workspace.showError("Another project is still being opened.");
  progress.value = "Reading the project…";
  try {
    await task();
  } catch (error) {
    workspace.showError(error);
  } finally {
    progress.value = null;
  }
}

export async function openFolder(workspace: Workspace, folder: Folder): Promise<void> {
  let needs: ProjectNeeds | undefined;
  do {
    const files = needs?.files.map(async (path) => ({ path, text: await folder.read(path) }));
    const listings = needs?.folders.map(async (at) => ({
      folder: at,
      paths: await folder.list(at),
    }));
    needs = await workspace.engine.request("readFolder", {
      first: !needs,
      inner: folder.inner,
      contract: folder.contract ?? null,
      files: await Promise.all(files ?? []),
      listings: await Promise.all(listings ?? []),
    });
  } while (needs.files.length + needs.folders.length > 0);
  await openRead(workspace, needs, folder.contract);
}

export async function openRead(
  { engine, draft, dispatch }: Workspace,
  { compilerInputs }: ProjectNeeds,
  contract?: string,
): Promise<void> {
  const answers = [];
  for (const input of compilerInputs) {
    progress.value = "Finding the variables with solc…";
    // Without it the project still opens, and Python says what is lacking.
    answers.push((await solc(input).catch(() => null))?.output ?? "{}");
  }
  const isFromChain = !!draft.peek().chain;
  const request = { draft: isFromChain ? draft.peek() : {}, answers, contract: contract ?? null };
  const { draft: opened, notes } = await engine.request("openProject", request);
  const announce = notes.join(" ") || undefined;
  if (!isFromChain) return dispatch({ type: "open", draft: opened, announce });
  const { version, artifacts, sources } = opened;
  dispatch(edit((now) => ({ ...now, version, artifacts, sources }), announce));
}
