import type { Caveat, Outcome } from "../engine/view";

const VERDICTS = {
  success: { sign: "✓", title: "Success" },
  revert: { sign: "↩", title: "Reverted" },
  failure: { sign: "✕", title: "Failed" },
  empty: { sign: "∅", title: "No code ran" },
  undone: { sign: "⊘", title: "Undone" },
  unfinished: { sign: "…", title: "Unfinished" },
};

/** Of a call or a result. Only what worked, and stands, has a tick. `name` is also a CSS class. */
export function verdictOf(ended: { outcome: Outcome | null; caveat?: Caveat | null }) {
  const name = ended.caveat ?? ended.outcome ?? "unfinished";
  return { name, ...VERDICTS[name] };
}
