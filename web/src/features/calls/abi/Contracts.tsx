/** The contracts that can be deployed, and the way to add more. */

import { useRef, useState } from "preact/hooks";
import { counted } from "../../../panels/format";
import { Button } from "../../../ui/Button";
import { Dialog } from "../../../ui/Dialog";
import { Field } from "../../../ui/Field";
import { readFile } from "../../../ui/files";
import { problemOf } from "../../../workspace/preparing";
import { deploy } from "../list";
import { artifacts, canDeploy } from "../state";
import { addContracts, removeContract } from "./adding";

export function Contracts({ onClose }: { onClose: () => void }) {
  const [pasted, setPasted] = useState("");
  const [faults, setFaults] = useState<string[]>([]);
  const chooser = useRef<HTMLInputElement>(null);

  async function addFiles(files: File[]) {
    const found: string[] = [];
    for (const file of files) {
      try {
        await addContracts(await readFile(file), file.name.replace(/\..*/, ""));
      } catch (error) {
        found.push(`${file.name}: ${problemOf(error).message}`);
      }
    }
    setFaults(found);
  }
  async function addPasted() {
    let number = 1;
    while (artifacts.peek().some(({ name }) => name === `Pasted${number}`)) number++;
    try {
      await addContracts(pasted, `Pasted${number}`);
      setPasted("");
      setFaults([]);
    } catch (error) {
      setFaults([problemOf(error).message]);
    }
  }
  function drop(event: DragEvent) {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    addFiles(files);
  }
  function choose({ currentTarget }: { currentTarget: HTMLInputElement }) {
    addFiles([...(currentTarget.files ?? [])]);
    currentTarget.value = "";
  }

  return (
    <Dialog title="Contracts" onClose={onClose}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the button does the same */}
      <div
        class="contracts"
        data-takes-files
        onDragOver={(event) => event.preventDefault()}
        onDrop={drop}
      >
        {artifacts.value.some(canDeploy) && <Deployable onDeploy={onClose} />}
        <p class="faint">
          Add artifacts from Foundry, Hardhat or solc, or creation code in hex. Links and files
          carry them along.
        </p>
        <Field
          label="Artifact"
          value={pasted}
          lines={3}
          placeholder="Paste it here"
          onInput={setPasted}
        />
        {faults.length > 0 && (
          <p role="alert" class="bad">
            {faults.join("\n")}
          </p>
        )}
        <div class="actions">
          <Button label="Add" icon="plus" onClick={addPasted} />
          <Button label="Add from files" icon="upload" onClick={() => chooser.current?.click()} />
          <input ref={chooser} type="file" multiple hidden onChange={choose} />
        </div>
      </div>
    </Dialog>
  );
}

function Deployable({ onDeploy }: { onDeploy: () => void }) {
  return (
    <ul>
      {artifacts.value.filter(canDeploy).map((artifact) => (
        <li key={artifact.name}>
          <span class="mono cut">{artifact.name}</span>
          <span class="faint cut">{counted(artifact.creation.length / 2 - 1, "byte")}</span>
          {artifact.added && (
            <Button
              label={`Remove ${artifact.name}`}
              icon="close"
              iconOnly
              class="quiet"
              onClick={() => removeContract(artifact.name)}
            />
          )}
          <button
            type="button"
            class="button"
            aria-label={`Deploy ${artifact.name}`}
            onClick={() => {
              deploy(artifact);
              onDeploy();
            }}
          >
            Deploy
          </button>
        </li>
      ))}
    </ul>
  );
}
