/** Compiles a draft's Solidity or Yul, and gives the draft its new bytes. */

import type { Draft } from "../../../engine/scenario";
import { FIRST_ADDED_FILE, withoutStaleBytes } from "../../../workspace/document";
import { type Prepared, problemOf } from "../../../workspace/preparing";
import { canDeploy } from "../state";
import { callsFor } from "./adoption";
import { solc } from "./client";
import { buildOf, fileName, inputFor, isYul, type Output, remarksOf } from "./standard-json";
import { withLocations } from "./yul";

const NO_CODE =
  "there is no contract with code here; an interface or an abstract contract cannot be deployed";
const NOT_UTF8 = "\ufffd stands for a character that could not be read. Save the file as UTF-8.";
const NO_FRONTIER = "solc cannot compile for Frontier, so this is compiled for Homestead.";

export async function rebuilt(draft: Draft, isOvertaken: () => boolean): Promise<Prepared> {
  const { source = "", compiler } = draft.program ?? {};
  function compile(text: string) {
    // It would take the place of the compilation that the newer draft is waiting for.
    if (isOvertaken()) throw new Error("The draft has changed since.");
    return solc(inputFor(draft, text));
  }
  const reply = await compile(source);
  const output: Output = JSON.parse(reply.output);
  const problems = remarksOf(output, source, "error");
  const warnings = remarksOf(output, source, "warning");
  if (draft.fork === "frontier") warnings.push(problemOf(NO_FRONTIER));
  const unreadable = source.split("\n").findIndex((line) => line.includes("\ufffd"));
  if (unreadable >= 0) {
    warnings.push({ ...problemOf(NOT_UTF8), path: "program.source", line: unreadable + 1 });
  }
  if (problems.length > 0) return { draft, problems, warnings };
  // Remarks come from the text as it is, and Yul's source maps from an annotated copy.
  const mapped = isYul(draft) && (await compile(withLocations(source, fileName(draft))));
  const build = buildOf(mapped ? JSON.parse(mapped.output) : output, draft);
  if (!build) return { draft, problems: [problemOf(NO_CODE)], warnings };

  const added = draft.artifacts?.filter((one) => one.added) ?? [];
  const addedFiles = draft.sources?.filter((one) => one.id >= FIRST_ADDED_FILE) ?? [];
  const { calls, selected, announce } = callsFor(draft, build);
  const next: Draft = {
    ...draft,
    program: {
      ...draft.program,
      code: canDeploy(build.main) ? "0x" : build.main.runtime,
      libraries: build.libraries,
      compiler: { optimize: false, viaIr: false, ...compiler, version: reply.version },
    },
    artifacts: [...build.artifacts, ...added],
    sources: [{ id: 0, name: fileName(draft) }, ...addedFiles],
    calls,
    moment: { ...draft.moment, call: selected },
  };
  return { draft: withoutStaleBytes(draft, next), warnings, announce };
}
