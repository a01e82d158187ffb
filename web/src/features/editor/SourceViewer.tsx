import { useComputed } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { useWorkspace } from "../../workspace/context";
import { CodeBox } from "./CodeBox";

/** The sources that came with a compiler's output. It turns to whichever is running. */
export function SourceViewer() {
  const { run, selection } = useWorkspace();
  const files = run.scenario.value?.sources.filter((one) => one.text !== undefined) ?? [];
  const running = useComputed(() => selection.source.value?.file).value;
  const [chosen, choose] = useState(running);
  useEffect(() => {
    if (files.some((one) => one.id === running)) choose(running);
  }, [running]);
  const file = files.find((one) => one.id === chosen) ?? files[0];
  if (!file) return null;
  return (
    <div class="source-viewer">
      <div class="panel-head">
        <h2>Source</h2>
        <select
          class="choice cut"
          aria-label="File"
          value={file.id}
          onChange={(event) => choose(Number(event.currentTarget.value))}
        >
          {files.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      </div>
      <CodeBox
        key={file.id}
        label="Source"
        text={file.text ?? ""}
        language={file.name.endsWith(".yul") ? "yul" : "solidity"}
        file={file.id}
        current
      />
    </div>
  );
}
