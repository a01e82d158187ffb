import { compilerStatus } from "../../engine/solc/status";
import { Button } from "../../ui/Button";
import { useWorkspace } from "../../workspace/context";
import { editProgram } from "../../workspace/edits";
import "./contracts.css";

export function CompilerBar() {
  const workspace = useWorkspace();
  const compiler = workspace.draft.value.program?.compiler;
  function compileWith(change: { optimize?: boolean; viaIr?: boolean }): void {
    const defaults = { version: "", optimize: false, viaIr: false };
    workspace.dispatch(editProgram({ compiler: { ...defaults, ...compiler, ...change } }));
  }
  const option = (label: string, name: "optimize" | "viaIr") => (
    <label>
      <input
        type="checkbox"
        checked={compiler?.[name] ?? false}
        onChange={(event) => compileWith({ [name]: event.currentTarget.checked })}
      />
      {label}
    </label>
  );
  return (
    <div class="compiler-bar">
      {option("Optimiser", "optimize")}
      {workspace.language.value === "solidity" && option("Via IR", "viaIr")}
      <span class="compiler-status">
        <Status version={compiler?.version} onRetry={() => compileWith({})} />
      </span>
    </div>
  );
}

function Status({ version, onRetry }: { version?: string; onRetry: () => void }) {
  const status = compilerStatus.value;
  switch (status.state) {
    case "downloading":
      return (
        <>
          <span class="cut">Fetching solc</span>
          <progress aria-label="Downloading the compiler" value={status.fraction} />
        </>
      );
    case "compiling":
      return (
        <>
          Compiling… <Button label="Stop" class="small" onClick={status.stop} />
        </>
      );
    case "failed":
      return <Button label="Compile again" class="small" onClick={onRetry} />;
    default:
      return version ? <span class="cut">solc {version.split("+")[0]}</span> : null;
  }
}
