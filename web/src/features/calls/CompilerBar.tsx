import { Button } from "../../ui/Button";
import { editProgram } from "../../workspace/edits";
import { compilerStatus, workspace } from "./state";
import "./contracts.css";

function compileWith(change: { optimize?: boolean; viaIr?: boolean }): void {
  const old = workspace.draft.peek().program?.compiler;
  const compiler = { version: "", optimize: false, viaIr: false, ...old, ...change };
  workspace.dispatch(editProgram({ compiler }));
}

export function CompilerBar() {
  const compiler = workspace.draft.value.program?.compiler;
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
        <Status version={compiler?.version} />
      </span>
    </div>
  );
}

function Status({ version }: { version?: string }) {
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
      return <Button label="Compile again" class="small" onClick={() => compileWith({})} />;
    default:
      return version ? <span class="cut">solc {version.split("+")[0]}</span> : null;
  }
}
