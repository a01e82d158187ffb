/** The keyboard's commands. The help sheet and the buttons' tooltips are made from this list. */

import type { Move } from "../engine/protocol";
import { BYTECODE_FILE } from "../workspace/run";
import { move, pause, play, run, toggleBreakpoint } from "../workspace/store";
import { openDialog } from "./dialogs";
import { downloadTrace } from "./trace";

export const SPEEDS = [1, 2, 5, 15, 60];

interface Command {
  /** As `KeyboardEvent.key` has it. */
  key: string;
  name: string;
  run: () => unknown;
}

const going = (where: Move) => () => move(where);

function breakHere() {
  const frame = run.view.peek()?.frame;
  if (frame) toggleBreakpoint({ code: frame.code, pc: frame.pc });
}

function breakOnThisLine() {
  const source = run.view.peek()?.source;
  if (source) toggleBreakpoint({ file: source.file ?? BYTECODE_FILE, line: source.line });
}

function changeSpeed(by: number) {
  run.speed.value = SPEEDS[SPEEDS.indexOf(run.speed.peek()) + by] ?? run.speed.peek();
}

const focusEditor = () => document.querySelector<HTMLElement>(".cm-content")?.focus();

export const COMMANDS: Record<string, Command[]> = {
  Stepping: [
    { key: "ArrowRight", name: "Step", run: going({ to: "step" }) },
    { key: "ArrowLeft", name: "Back", run: going({ to: "back" }) },
    { key: "o", name: "Step over", run: going({ to: "over" }) },
    { key: "u", name: "Step out", run: going({ to: "out" }) },
    { key: "]", name: "Next line", run: going({ to: "line" }) },
    { key: "[", name: "Previous line", run: going({ to: "lineBack" }) },
    { key: "g", name: "Go to a step, pc or byte", run: () => openDialog("goTo") },
    { key: "b", name: "Breakpoint here", run: breakHere },
    { key: "B", name: "Breakpoint on this line", run: breakOnThisLine },
  ],
  Running: [
    { key: "r", name: "Run", run: going({ to: "continue" }) },
    { key: "R", name: "Rewind", run: going({ to: "reverse" }) },
    { key: " ", name: "Play", run: () => (run.running.peek() ? pause() : play()) },
    { key: "Escape", name: "Pause", run: pause },
    { key: "+", name: "Play faster", run: () => changeSpeed(1) },
    { key: "-", name: "Play slower", run: () => changeSpeed(-1) },
    { key: "Home", name: "Reset", run: going({ to: "position", position: 0 }) },
    { key: "End", name: "To the end", run: going({ to: "end" }) },
  ],
  Page: [
    { key: "c", name: "Edit the code", run: focusEditor },
    { key: "s", name: "Set-up", run: () => openDialog("setup") },
    { key: "e", name: "Examples", run: () => openDialog("examples") },
    { key: "/", name: "Reference", run: () => openDialog("reference") },
    { key: "t", name: "Download the trace", run: downloadTrace },
    { key: "?", name: "Help", run: () => openDialog("help") },
  ],
};

const ALL = Object.values(COMMANDS).flat();
const CAPS: Record<string, string> = {
  ArrowRight: "→",
  ArrowLeft: "←",
  " ": "Space",
  Escape: "Esc",
  R: "Shift R",
  B: "Shift B",
};

export const keyCap = (key: string) => CAPS[key] ?? (key.length > 1 ? key : key.toUpperCase());

/** From a command's name to its key. */
export const KEY_CAPS = Object.fromEntries(ALL.map(({ name, key }) => [name, keyCap(key)]));

/** Whether the focused control has a use of its own for this key. */
function isTaken(key: string, target: Element): boolean {
  if (target.matches("input[type=range]")) return /^(Arrow|Home|End)/.test(key);
  if (target.closest("input, textarea, select, .cm-editor")) return true;
  return key === " " && target.closest("button, a, summary") !== null;
}

export function listenForKeys(): void {
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
    // AltGr, with which many layouts type brackets, can count as Ctrl.
    const chord = (event.ctrlKey && !event.getModifierState("AltGraph")) || event.metaKey;
    const key = chord && event.key === "Enter" ? "r" : event.key;
    const browsers = chord || (event.altKey && key.length > 1);
    if (key === event.key && (browsers || isTaken(key, event.target as Element))) return;
    const command = ALL.find((one) => one.key === key);
    if (!command) return;
    event.preventDefault();
    command.run();
  });
}
