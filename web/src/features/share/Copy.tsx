import { useEffect, useState } from "preact/hooks";
import { Button } from "../../ui/Button";

interface Props {
  /** Names the field, and the button after it: "Link", "Copy link". */
  name: string;
  text: string;
  rows?: number;
  /** Copies without waiting to be asked. */
  atOnce?: boolean;
}

/** Text to take away, with a button that copies it. */
export function Copy({ name, text, rows, atOnce }: Props) {
  const [outcome, setOutcome] = useState("");

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("✓ Copied");
    } catch {
      setOutcome("The browser would not copy it. Select it and copy it yourself.");
    }
  }

  useEffect(() => {
    setOutcome("");
    if (atOnce && text) copy();
  }, [text]);

  const field = {
    class: "input mono",
    "aria-label": name,
    readOnly: true,
    value: text,
    onFocus: (event: Event) => (event.currentTarget as HTMLInputElement).select(),
  };
  return (
    <div class="copy">
      <h3>{name}</h3>
      <span role="status">{outcome}</span>
      {rows ? <textarea rows={rows} {...field} /> : <input {...field} />}
      <Button label={`Copy ${name.toLowerCase()}`} class={atOnce ? "primary" : ""} onClick={copy} />
    </div>
  );
}
