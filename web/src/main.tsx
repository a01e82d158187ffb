import "./styles/theme.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { App } from "./app/App";
import { listenForKeys } from "./app/keys";
import { restoreTheme } from "./app/theme";
import { startContracts } from "./contracts/start";
import { startAddress } from "./share/address";
import { banner } from "./store/banner";
import { draft, run, state } from "./store/store";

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
