import type { Language } from "../engine/scenario";
import { readFile } from "../ui/files";
import { problemOf } from "./preparing";
import type { Workspace } from "./workspace";

const LANGUAGES: Record<string, Language> = { ".sol": "solidity", ".yul": "yul" };

export async function openFile(workspace: Workspace, file: File): Promise<void> {
  try {
    const language = LANGUAGES[file.name.toLowerCase().slice(-4)] ?? "evm";
    const program = { language, source: await readFile(file) };
    if (workspace.fileTakers.some((take) => take(program.source))) return;
    const { fork } = workspace.draft.peek();
    workspace.dispatch({ type: "open", draft: { title: file.name, fork, program } });
  } catch (error) {
    workspace.showError(`${file.name}: ${problemOf(error).message}`);
  }
}
