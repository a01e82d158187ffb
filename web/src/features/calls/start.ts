/** Puts the compiler between the document and Python, where it needs one. */

import type { Problem } from "../../engine/protocol";
import { languageOf } from "../../workspace/document";
import type { Workspace } from "../../workspace/workspace";

export function startCalls(workspace: Workspace): void {
  let last: { source?: string; warnings?: Problem[] } = {};
  workspace.preparers.push(async (draft, isOvertaken) => {
    const { source, code } = draft.program ?? {};
    if (languageOf(draft) === "evm") return { draft };
    // A document that has its bytes runs by them, whatever a newer compiler would make of its source.
    if (code !== undefined) return { draft, warnings: last.source === source ? last.warnings : [] };
    const { compiled } = await import("./compiling").catch(() => {
      throw new Error("The compiler could not be downloaded. Check the connection and reload.");
    });
    const prepared = await compiled(workspace.engine, draft, isOvertaken);
    last = { source, warnings: prepared.warnings };
    return prepared;
  });
}
