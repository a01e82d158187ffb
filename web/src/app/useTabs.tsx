import { useState } from "preact/hooks";

/**
 * Panels that share a frame: the one on show, and the buttons that choose it. A panel that is
 * alone keeps its plain heading.
 */
export function useTabs<const Name extends string>(offered: Record<Name, boolean>) {
  const names = (Object.keys(offered) as Name[]).filter((name) => offered[name]);
  const [chosen, setChosen] = useState<Name>();
  const shown = names.find((name) => name === chosen) ?? names[0];
  function choose(name: Name) {
    setChosen(name);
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
  return [shown, names.length > 1 ? tabs : undefined] as const;
}
