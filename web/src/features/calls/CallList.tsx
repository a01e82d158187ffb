/** The deployments and calls that run one after another, each with its result. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { RunResult } from "../../engine/view";
import { gloss, grouped, shortened } from "../../panels/format";
import {
  abi,
  artifacts,
  calls,
  type DraftCall,
  isDeployment,
  isListed,
  names,
  workspace,
} from "./state";
import "./contracts.css";

const SIGNS = { success: "✓", revert: "↩", failure: "✕" };
const NEAR = 30;
const LONGEST_LABEL = 200;

export function CallList() {
  const list = calls.value;
  const index = workspace.selectedCall.value;
  const box = useRef<HTMLOListElement>(null);
  const [scrolledTo, setScrolledTo] = useState(0);
  useLayoutEffect(() => {
    const frame = box.current;
    if (!frame) return;
    // Not scrollIntoView, which would move the page as well.
    const height = frame.scrollHeight / list.length;
    const lowest = (index + 1) * height - frame.clientHeight;
    frame.scrollTop = Math.min(index * height, Math.max(frame.scrollTop, lowest));
  }, [index, list.length]);
  if (!isListed.value) return null;
  // A scenario may list thousands, of which only those near the view are drawn.
  const first = Math.max(0, Math.min(scrolledTo, list.length) - NEAR);
  const drawn = list.slice(first, first + 2 * NEAR);
  function onScroll({ currentTarget: frame }: { currentTarget: HTMLElement }) {
    setScrolledTo(Math.floor((frame.scrollTop / frame.scrollHeight) * list.length));
  }
  return (
    <ol
      class="sequence"
      aria-label="Sequence"
      ref={box}
      style={`--above:${first};--below:${list.length - first - drawn.length}`}
      onScroll={onScroll}
    >
      {drawn.map((call, at) => (
        <Row key={first + at} call={call} index={first + at} />
      ))}
    </ol>
  );
}

function Row({ call, index }: { call: DraftCall; index: number }) {
  const isAtFault = workspace.problems.value.some(({ path }) => path.startsWith(`calls.${index}.`));
  // After a mistake the list can still change, while the run stays the last good one.
  const isRun = workspace.problems.value.length === 0;
  const result = isRun ? workspace.run.survey.value?.results[index] : null;
  const label = describe(call, index).slice(0, LONGEST_LABEL);
  const outcome = result ? summary(result, index) : "";
  return (
    <li>
      <button
        type="button"
        aria-current={index === workspace.selectedCall.value}
        title={[label, outcome, result?.message].filter(Boolean).join("\n")}
        onClick={() => workspace.dispatch({ type: "select", call: index })}
      >
        <span class="faint">{index + 1}</span>{" "}
        <span class={isAtFault ? "cut bad" : "cut"}>{label}</span>{" "}
        <span class={result?.outcome === "success" ? "cut gives" : "cut gives bad"}>{outcome}</span>{" "}
        {result && (
          <>
            <span class="cost">
              {grouped(result.gasUsed)}
              <span class="unseen"> gas</span>
            </span>{" "}
            <span class={`verdict ${result.outcome}`} role="img" aria-label={result.outcome}>
              {SIGNS[result.outcome]}
            </span>
          </>
        )}
      </button>
    </li>
  );
}

function describe(call: DraftCall, index: number): string {
  const told = abi.value?.describe(call, names.value[index]);
  if (told) return told;
  if (isDeployment(call)) return "deployment";
  const data = call.data?.replace(/^0x$/, "");
  return data ? `call with ${data}` : "call";
}

function summary(result: RunResult, index: number): string {
  const { outcome, created, output, reason, message, top } = result;
  const decoded = abi.value?.resultOf(index, result);
  if (outcome !== "success") return decoded ?? reason ?? (outcome === "revert" ? "" : message);
  if (created) return `at ${shortened(created)}`;
  if (decoded) return `→ ${decoded}`;
  if (output.size === 32) return `→ ${brief(output.hex)}`;
  if (output.size > 0) return `→ ${output.hex.slice(0, LONGEST_LABEL)}`;
  // What a compiler leaves on the stack means nothing.
  return top && artifacts.value.length === 0 ? `→ ${brief(top)} on the stack` : "";
}

const brief = (word: string) =>
  BigInt(word) < 10n ? `${BigInt(word)}` : gloss(word) || shortened(word);
