import type { Language } from "../engine/scenario";
import { readFile } from "../ui/files";
import { showError } from "./banner";
import { draft, open, problemOf } from "./store";

const LANGUAGES: Record<string, Language> = { ".sol": "solidity", ".yul": "yul" };

export async function openFile(file: File): Promise<void> {
  try {
    const language = LANGUAGES[file.name.toLowerCase().slice(-4)] ?? "evm";
    const program = { language, source: await readFile(file) };
    await open({ title: file.name, fork: draft.peek().fork, program });
  } catch (error) {
    showError(`${file.name}: ${problemOf(error).message}`);
  }
}
