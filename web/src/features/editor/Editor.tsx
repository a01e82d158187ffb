import { computed } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { Language } from "../../engine/scenario";
import { Button } from "../../ui/Button";
import { banner, showError } from "../../workspace/banner";
import { setSource } from "../../workspace/edits";
import { openFile } from "../../workspace/opening";
import { fork } from "../../workspace/queries";
import {
  draft,
  engine,
  flush,
  language,
  move,
  problems,
  run,
  understanding,
  warnings,
} from "../../workspace/store";
import { CompilerBar } from "../calls/CompilerBar";
import { chooseLanguage, opensInOtherLanguage } from "../calls/languages";
import { checkOffsetsOnceRead } from "./breakpoints";
import { BYTECODE_FILE, CodeBox } from "./CodeBox";
import { SourceViewer } from "./SourceViewer";
import { Understood } from "./Understood";
import "./editor.css";

const LANGUAGES: Record<Language, string> = { evm: "Bytecode", solidity: "Solidity", yul: "Yul" };

const ownFile = computed(() =>
  language.value === "evm"
    ? BYTECODE_FILE
    : (run.scenario.value?.sources.find((one) => one.text === undefined)?.id ?? 0),
);

let lastSyntax: string | undefined;
/** That of the last text that could be read, so that a half-typed word changes no button. */
const syntax = computed(() => {
  if (problems.value.length === 0) lastSyntax = understanding.value?.syntax;
  return lastSyntax;
});

function onChange(text: string, lines: number[], replacedAll: boolean) {
  if (replacedAll && opensInOtherLanguage(text)) return;
  const file = ownFile.peek();
  checkOffsetsOnceRead();
  const kept = run.breakpoints
    .peek()
    .filter((one) => !replacedAll && ("pc" in one || one.file !== file));
  setSource(text, [...kept, ...lines.map((line) => ({ file, line }))], replacedAll);
}

export function Editor() {
  const { source, code } = draft.value.program ?? {};
  return (
    <section class="panel editor" aria-label="Editor">
      <div class="panel-head">
        <h2>Code</h2>
        <select
          class="choice"
          aria-label="Language"
          value={language.value}
          onChange={(event) => chooseLanguage(event.currentTarget.value as Language)}
        >
          {Object.entries(LANGUAGES).map(([name, title]) => (
            <option key={name} value={name}>
              {title}
            </option>
          ))}
        </select>
        <span class="panel-detail" />
        <Convert />
        <LineSteps />
        <FileChoice />
      </div>
      <CodeBox
        label="Code"
        text={source ?? code ?? ""}
        language={language.value}
        file={ownFile.value}
        current={problems.value.length === 0}
        problems={problems.value}
        warnings={warnings.value}
        onChange={onChange}
      />
      <CompilerBar />
      <Understood />
      <SourceViewer />
    </section>
  );
}

function Convert() {
  if (language.value !== "evm") return null;
  const to = syntax.value === "mnemonics" ? "hex" : "mnemonics";
  async function convert() {
    await flush();
    const before = draft.peek();
    // Where the text is a compiler's output, what counts is the contract that was chosen.
    const plain = understanding.peek()?.syntax !== "other";
    const source = plain ? before.program?.source : run.scenario.peek()?.program.code;
    if (problems.peek().length > 0 || !source) {
      banner.value = { message: "Mend the mistake first." };
      return;
    }
    try {
      const converted = await engine.request("convert", { source, fork: fork.peek(), to });
      if (draft.peek() !== before) return;
      const kept = run.breakpoints.peek().filter((one) => "pc" in one);
      setSource(converted.source, kept, !plain);
      flush();
    } catch (error) {
      showError(error);
    }
  }
  return <Button label={`To ${to}`} class="quiet small" onClick={convert} />;
}

function LineSteps() {
  const sources = run.scenario.value?.sources.length;
  if (!sources && syntax.value !== "mnemonics") return null;
  return (
    <>
      <Button
        label="Previous line"
        hint="Back to the previous line ([)"
        icon="up"
        iconOnly
        class="quiet small"
        onClick={() => move({ to: "lineBack" })}
      />
      <Button
        label="Next line"
        hint="Run to the next line (])"
        icon="down"
        iconOnly
        class="quiet small"
        onClick={() => move({ to: "line" })}
      />
    </>
  );
}

function FileChoice() {
  const input = useRef<HTMLInputElement>(null);
  function choose({ currentTarget }: { currentTarget: HTMLInputElement }) {
    const file = currentTarget.files?.[0];
    if (file) openFile(file);
    currentTarget.value = "";
  }
  return (
    <>
      <Button
        label="Open a file"
        icon="upload"
        iconOnly
        class="quiet small"
        onClick={() => input.current?.click()}
      />
      <input ref={input} type="file" hidden onChange={choose} />
    </>
  );
}
