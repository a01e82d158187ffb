import { Button } from "../../ui/Button";
import { useWorkspace } from "../../workspace/context";
import { openDropped } from "../../workspace/opening";

export function FolderChoice() {
  const workspace = useWorkspace();
  function choose() {
    const input = document.createElement("input");
    input.type = "file";
    input.webkitdirectory = true;
    input.onchange = () => openDropped(workspace, { files: [...(input.files ?? [])] });
    input.click();
  }
  return (
    <Button
      label="Open a project"
      hint="Open a Foundry or Hardhat folder. It stays in this browser."
      icon="folder"
      iconOnly
      class="quiet small not-on-phones"
      onClick={choose}
    />
  );
}
