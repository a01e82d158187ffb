/** Python says what to ask solc, and makes the new draft from the answers. This carries them. */

import type { Engine } from "../../engine/client";
import type { Draft } from "../../engine/scenario";
import { downloadCompiler, solc } from "../../engine/solc/client";
import type { Prepared } from "../../workspace/preparing";

export async function compiled(
  engine: Engine,
  draft: Draft,
  isOvertaken: () => boolean,
): Promise<Prepared> {
  const answers: string[] = [];
  const wanted = draft.program?.language === "solidity" ? draft.program.compiler?.version : "";
  let version = "";
  for (;;) {
    const asking = engine.request("compile", { draft, answers, version });
    const [reply] = await Promise.all([asking, downloadCompiler(wanted)]); // while Python starts
    const { nextInput, problems, warnings, notice } = reply;
    // An overtaken input would take the place of the one that the newer draft is waiting for.
    if (nextInput === null || isOvertaken()) {
      return { draft: reply.draft ?? draft, problems, warnings, announce: notice ?? undefined };
    }
    const answer = await solc(nextInput, wanted);
    answers.push(answer.output);
    version = answer.version;
  }
}
