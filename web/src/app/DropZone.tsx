import { useEffect, useState } from "preact/hooks";
import { useWorkspace } from "../workspace/context";
import { openFile } from "../workspace/opening";

/** Takes a file that is dropped anywhere on the page. */
export function DropZone() {
  const workspace = useWorkspace();
  const [over, setOver] = useState(false);
  useEffect(() => {
    function onDrag(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      if ((event.target as Element).closest?.("[data-takes-files]")) return setOver(false);
      event.preventDefault();
      event.stopPropagation();
      setOver(event.type === "dragover" || (event.type === "dragleave" && !!event.relatedTarget));
      const file = event.type === "drop" && event.dataTransfer.files[0];
      if (file) openFile(workspace, file);
    }
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      // Captured, or the editor would insert the file at its cursor.
      addEventListener(type, onDrag, { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  return over ? (
    <p class="drop-zone">Drop bytecode, an artifact, a source file or a scenario</p>
  ) : null;
}
