import { useEffect, useState } from "preact/hooks";
import { grouped } from "../../panels/format";
import { Dialog } from "../../ui/Dialog";
import { useWorkspace } from "../../workspace/context";
import { problemOf } from "../../workspace/preparing";
import type { Workspace } from "../../workspace/workspace";
import { Copy } from "./Copy";
import { EmbedTab } from "./EmbedTab";
import { FileTab } from "./FileTab";
import { atStep } from "./fragment";
import { PictureTab } from "./PictureTab";
import { runFragment, type Shared, SITE } from "./permalink";
import "./share.css";

/** Discord's limit on a message, which is the tightest in common use. */
const CHAT_CHARACTERS = 2000;
const TABS = ["Embed", "Picture", "File"] as const;

async function capture(
  workspace: Workspace,
  onProblem: (message: string) => void,
): Promise<Shared | null> {
  const { run, problems } = workspace;
  await workspace.read();
  await run.settled();
  const [scenario, view, [problem]] = [run.snapshot(), run.view.peek(), problems.peek()];
  if (problem || !scenario || !view) {
    onProblem(`Only what runs can be shared. ${problem?.message ?? ""}`);
    return null;
  }
  const fragment = await runFragment(workspace, run.scenario.peek() ?? scenario).then(
    (packed) => atStep(packed, view.position),
    (error) => {
      onProblem(problemOf(error).message);
      return "";
    },
  );
  return { scenario, view, fragment, title: scenario.title || "EVM playground" };
}

export function ShareDialog({ onClose }: { onClose: () => void }) {
  const workspace = useWorkspace();
  const [shared, setShared] = useState<Shared | null | undefined>(undefined);
  const [problem, setProblem] = useState("");
  const [chosen, choose] = useState<(typeof TABS)[number]>("Embed");
  useEffect(() => {
    capture(workspace, setProblem).then(setShared);
  }, []);

  const url = shared?.fragment && `${SITE}#${shared.fragment}`;
  const tab = url ? chosen : "File";
  return (
    <Dialog title="Share" size="large" onClose={onClose}>
      <div class="share">
        {shared === undefined && <p role="status">Waiting for Python…</p>}
        {problem && (
          <p role="alert" class="bad">
            {problem}
          </p>
        )}
        {url && (
          <>
            <div>
              <Copy name="Link" text={url} atOnce />
              <LinkNote length={url.length} step={shared.view.position} />
            </div>
            <div class="share-tabs">
              {TABS.map((name) => (
                <button
                  key={name}
                  type="button"
                  aria-pressed={name === tab}
                  onClick={() => choose(name)}
                >
                  {name}
                </button>
              ))}
            </div>
            {tab === "Embed" && <EmbedTab shared={shared} />}
            {tab === "Picture" && <PictureTab shared={shared} url={url} />}
          </>
        )}
        {tab === "File" && shared !== undefined && (
          <FileTab scenario={shared?.scenario} onOpened={onClose} />
        )}
      </div>
    </Dialog>
  );
}

function LinkNote({ length, step }: { length: number; step: number }) {
  if (length > CHAT_CHARACTERS) {
    return (
      <p class="share-warning">
        At {grouped(length)} characters, this link is too long for some chat tools, which cut or
        refuse more than {grouped(CHAT_CHARACTERS)}. Send it as a file there.
      </p>
    );
  }
  return (
    <p class="faint">
      It opens at step {grouped(step)}. The whole run is in the link, and nothing is uploaded.
    </p>
  );
}
