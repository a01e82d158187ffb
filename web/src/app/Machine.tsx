/** The panels that show the run, joined to the workspace. */

import { useState } from "preact/hooks";
import { Balances } from "../panels/Balances";
import { Calls } from "../panels/Calls";
import { Explanation } from "../panels/Explanation";
import { GasChart } from "../panels/GasChart";
import { Logs } from "../panels/Logs";
import { Memory } from "../panels/Memory";
import { Program } from "../panels/Program";
import { Result } from "../panels/Result";
import { Stack } from "../panels/Stack";
import { Storage } from "../panels/Storage";
import { useWorkspace } from "../workspace/context";
import { ProgramStatus } from "./ProgramStatus";

const MEMORIES = { Memory: "memory", Calldata: "calldata", "Return data": "returnData" } as const;

export function Machine() {
  const { run, decoders, move, toggleBreakpoint } = useWorkspace();
  const view = run.view.value;
  const survey = run.survey.value;
  const decode = decoders.value;
  const common = { view, onWindow: run.setWindow, onMove: move };
  const wholeGas = Number(survey?.results[run.scenario.value?.moment.call ?? 0]?.gasUsed);

  const [memory, memoryTabs] = useTabs(["Memory", "Calldata", "Return data"]);
  const [accounts, accountTabs] = useTabs(["Storage", "Balances"]);
  const [spending, spendingTabs] = useTabs(["Calls", "Gas"]);

  return (
    <>
      <Explanation view={view} quiet={run.running.value} />
      <div class="cell-program">
        <Program
          {...common}
          profiled={survey && survey.profiled < survey.steps ? survey.profiled : undefined}
          breakpoints={run.breakpoints.value}
          onBreakpoint={toggleBreakpoint}
        />
        <ProgramStatus />
      </div>
      <Stack {...common} />
      {accounts === "Storage" ? (
        <Storage {...common} tabs={accountTabs} />
      ) : (
        <Balances {...common} tabs={accountTabs} />
      )}
      <Memory {...common} list={MEMORIES[memory]} tabs={memoryTabs} />
      <Result {...common} decode={decode.result} />
      {spending === "Calls" ? (
        <Calls {...common} tabs={spendingTabs} decode={decode.call} wholeGas={wholeGas} />
      ) : (
        <GasChart survey={survey} tabs={spendingTabs} />
      )}
      <Logs {...common} decode={decode.log} />
    </>
  );
}

/** Panels that share a frame: the one on show, and the buttons that choose it. */
function useTabs<const Name extends string>(names: [Name, ...Name[]]) {
  const [shown, show] = useState(names[0]);
  function choose(name: Name) {
    show(name);
    // The buttons may be drawn anew in the other panel, which would drop the focus.
    requestAnimationFrame(() =>
      document.querySelector<HTMLElement>(`[data-tab="${name}"]`)?.focus(),
    );
  }
  const tabs = (
    <div class="tabs">
      {names.map((name) => (
        <button
          key={name}
          type="button"
          data-tab={name}
          aria-pressed={name === shown}
          onClick={() => choose(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
  return [shown, tabs] as const;
}
