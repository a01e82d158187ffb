import { useState } from "preact/hooks";
import type { Move } from "../engine/protocol";
import { Dialog, type DialogProps } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { useWorkspace } from "../workspace/context";

interface Target {
  label: string;
  hint: string;
  /** Offsets are typed as the panels print them. */
  hex: boolean;
  move: (value: number) => Move;
}

const TARGETS: Target[] = [
  {
    label: "Step number",
    hint: "In decimal: how many instructions have run.",
    hex: false,
    move: (position) => ({ to: "position", position }),
  },
  {
    label: "Program counter",
    hint: "In hex, as in the listing. Goes to its next run.",
    hex: true,
    move: (pc) => ({ to: "pc", pc }),
  },
  {
    label: "Memory byte",
    hint: "An offset in hex. Goes to the step that wrote it.",
    hex: true,
    move: (offset) => ({ to: "memoryOrigin", offset }),
  },
];

export function GoTo({ onClose }: DialogProps) {
  return (
    <Dialog title="Go to" size="small" onClose={onClose}>
      <div class="go-to">
        {TARGETS.map((target) => (
          <Destination key={target.label} target={target} onClose={onClose} />
        ))}
      </div>
    </Dialog>
  );
}

function Destination({ target, onClose }: DialogProps & { target: Target }) {
  const { move } = useWorkspace();
  const [text, setText] = useState("");
  const [problem, setProblem] = useState<string>();

  function go(event: Event) {
    event.preventDefault();
    const digits = text.trim().replace(/[_,]/g, "");
    const shape = target.hex ? /^(0x)?[\da-f]+$/i : /^(\d+|0x[\da-f]+)$/i;
    const value = Number(target.hex ? digits.replace(/^(0x)?/i, "0x") : digits);
    if (!shape.test(digits))
      return setProblem(`Type a whole number${target.hex ? " in hex" : ""}.`);
    if (!Number.isSafeInteger(value)) return setProblem("That number is too large.");
    onClose();
    move(target.move(value));
  }

  return (
    <form onSubmit={go}>
      <Field
        label={target.label}
        value={text}
        hint={target.hint}
        problem={problem}
        placeholder={target.hex ? "0x1a" : "1,000"}
        autofocus={!target.hex}
        onInput={setText}
      />
      <button type="submit" class="button">
        Go
      </button>
    </form>
  );
}
