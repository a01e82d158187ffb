import "../ui/theme.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { Engine } from "../engine/client";
import { WorkspaceContext } from "../workspace/context";
import { WELCOME } from "../workspace/starters";
import { Workspace } from "../workspace/workspace";
import { App } from "./App";
import { keepFocusAfterMoves, revealResultOnMoves, startDocumentsAtTheTop } from "./attention";
import { STARTERS } from "./features";
import { listenForKeys } from "./keys";
import { restoreTheme } from "./theme";

const { body, title } = document;
const workspace = new Workspace(new Engine(), WELCOME);

effect(() => {
  body.dataset.state = workspace.state.value;
  body.dataset.step = String(workspace.run.position.value);
});
effect(() => {
  const own = workspace.draft.value.title;
  document.title = own ? `${own} · pyvm` : title;
});

restoreTheme();
listenForKeys(workspace);
keepFocusAfterMoves(workspace);
revealResultOnMoves(workspace);
startDocumentsAtTheTop(workspace);
for (const start of STARTERS) start(workspace);
render(
  <WorkspaceContext.Provider value={workspace}>
    <App />
  </WorkspaceContext.Provider>,
  document.getElementById("app") ?? body,
);
