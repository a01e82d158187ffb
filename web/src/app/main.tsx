import "../ui/theme.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { startContracts } from "../features/calls/start";
import { startAddress } from "../features/share/address";
import { banner } from "../workspace/banner";
import { draft, run, state } from "../workspace/store";
import { App } from "./App";
import { listenForKeys } from "./keys";
import { restoreTheme } from "./theme";

const { body, title } = document;

effect(() => {
  body.dataset.state = state.value;
  body.dataset.step = String(run.position.value);
});
effect(() => {
  document.title = draft.value.title ? `${draft.value.title} · pyvm` : title;
});
effect(() => {
  if (run.notice.value) banner.value = { message: run.notice.value };
});

restoreTheme();
listenForKeys();
startContracts();
startAddress();
render(<App />, document.getElementById("app") ?? body);
