import { useEffect } from "preact/hooks";
import { Button } from "../ui/Button";
import { useWorkspace } from "../workspace/context";
import type { Banner as Shown } from "../workspace/workspace";

const LINGER_MS = 6000;

/** A notice about the last move, which ends with the next one, or else the workspace's banner. */
export function Banner() {
  const { banner, run } = useWorkspace();
  const notice = run.notice.value;
  const shown: Shown | null = notice ? { message: notice } : banner.value;
  function dismiss() {
    (notice ? run.notice : banner).value = null;
  }
  useEffect(() => {
    if (!shown || shown.error || shown.action) return;
    const timer = setTimeout(dismiss, LINGER_MS);
    return () => clearTimeout(timer);
  }, [notice ?? shown]);

  function act() {
    dismiss();
    shown?.action?.run();
  }

  return (
    <div role="status">
      {shown && (
        <div class="banner">
          <p role={shown.error ? "alert" : undefined} class={shown.error ? "bad" : undefined}>
            {shown.message}
          </p>
          {shown.action && <Button label={shown.action.label} class="small" onClick={act} />}
          <Button label="Dismiss" icon="close" iconOnly class="quiet small" onClick={dismiss} />
        </div>
      )}
    </div>
  );
}
