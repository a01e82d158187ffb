import { Editor } from "../features/editor/Editor";
import { CallInput } from "../features/setup/CallInput";
import { language, run } from "../workspace/store";
import { Banner } from "./Banner";
import { DropZone } from "./DropZone";
import { OpenDialog } from "./dialogs";
import { Header } from "./Header";
import { Machine } from "./Machine";
import { Toolbar } from "./Toolbar";
import "./layout.css";

export function App() {
  const sources = language.value !== "evm" || run.scenario.value?.sources.some((one) => one.text);
  return (
    <>
      <Header />
      <main class={sources ? "roomy" : undefined}>
        <Toolbar />
        <div class="workbench">
          <div class="writing">
            <Editor />
            <CallInput />
          </div>
          <Machine />
        </div>
        <Banner />
        <DropZone />
      </main>
      <OpenDialog />
    </>
  );
}
