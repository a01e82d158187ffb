import { grouped } from "../panels/format";
import { useWorkspace } from "../workspace/context";

/** During a long move the panels stand still, and this says so. */
export function RunStatus() {
  const { run } = useWorkspace();
  const activity = run.activity.value;
  if (!activity) return null;
  const view = run.view.value;
  return (
    <p class="run-status">
      <b>{activity}</b>
      {view && <span>The panels still show step {grouped(view.position)}. Pause to look.</span>}
    </p>
  );
}
