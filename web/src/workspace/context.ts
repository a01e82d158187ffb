import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Workspace } from "./workspace";

export const WorkspaceContext = createContext<Workspace | null>(null);

/** The workspace that the entry point made. A component that reads its signals follows them. */
export function useWorkspace(): Workspace {
  const workspace = useContext(WorkspaceContext);
  if (!workspace) throw new Error("There is no workspace above this component.");
  return workspace;
}
