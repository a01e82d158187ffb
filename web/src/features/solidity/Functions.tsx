import { CallStack } from "../../panels/CallStack";
import { Variables } from "../../panels/Variables";
import { Button } from "../../ui/Button";
import { useWorkspace } from "../../workspace/context";

export function Functions() {
  const { run, selection, move, openDialog, showError } = useWorkspace();
  const view = run.view.value;
  const index = selection.index.value;
  return (
    <>
      <CallStack
        view={view}
        onMove={move}
        selected={index}
        onSelect={(chosen) => selection.select(chosen).catch(showError)}
        tools={
          <Button
            label="Flame graph"
            class="quiet small"
            onClick={() => openDialog("flameGraph")}
          />
        }
      />
      <Variables
        view={view}
        shown={{ index, rows: selection.variables.value }}
        onMove={move}
        onMore={() => selection.select(index, true).catch(showError)}
      />
    </>
  );
}
