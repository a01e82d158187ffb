import { useState } from "preact/hooks";
import type { Hex } from "../engine/scenario";
import { Button } from "../ui/Button";
import { gloss, READINGS, type Reading, read } from "./format";

/** When space runs out the middle is cut, and this many characters stay at the end. */
const TAIL = 6;

interface Props {
  value: Hex;
  /** Left out for bytes that are not one word. */
  reading?: Reading;
  tabIndex?: number;
}

/** A value that copies itself when clicked. */
export function Word({ value, reading, tabIndex = -1 }: Props) {
  const text = read(value, reading ?? "hex");
  const cut = text.length > 2 * TAIL ? text.length - TAIL : 0;

  function explain(event: Event) {
    const all = reading ? READINGS.map((one) => `${one}: ${read(value, one)}`) : [value];
    (event.currentTarget as HTMLElement).title = `${all.join("\n")}\n\nClick to copy`;
  }

  async function copy(event: Event) {
    const { dataset } = event.currentTarget as HTMLElement;
    try {
      await navigator.clipboard.writeText(text);
      dataset.flash = "Copied";
    } catch {
      dataset.flash = "Not allowed to copy";
    }
    setTimeout(() => delete dataset.flash, 900);
  }

  return (
    <button type="button" class="word" tabIndex={tabIndex} onPointerEnter={explain} onClick={copy}>
      {cut > 0 && <span class="word-head">{text.slice(0, cut)}</span>}
      {text.slice(cut)}
    </button>
  );
}

/** Bytes in full, and their number too if they are one word. */
export function Bytes({ hex, size, tabIndex }: { hex: Hex; size: number; tabIndex?: number }) {
  const word = size === 32;
  return (
    <>
      <Word value={hex} reading={word ? "hex" : undefined} tabIndex={tabIndex} />
      {word && gloss(hex) && <span class="number"> = {gloss(hex)}</span>}
    </>
  );
}

/** The reading in use, and the control that changes it. */
export function useReading(label: string) {
  const [reading, setReading] = useState<Reading>("hex");
  const control = (
    <select
      class="choice"
      aria-label={label}
      onChange={(event) => setReading(event.currentTarget.value as Reading)}
    >
      {READINGS.map((one) => (
        <option key={one}>{one}</option>
      ))}
    </select>
  );
  return [reading, control] as const;
}

export function Origin({ onClick, tabIndex = -1 }: { onClick: () => void; tabIndex?: number }) {
  return (
    <Button
      label="Where did this come from?"
      icon="origin"
      iconOnly
      class="quiet small origin"
      tabIndex={tabIndex}
      onClick={onClick}
    />
  );
}
