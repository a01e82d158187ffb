import { useEffect } from "preact/hooks";
import { Button } from "../ui/Button";
import { banner } from "../workspace/banner";

const LINGER_MS = 6000;

function dismiss() {
  banner.value = null;
}

export function Banner() {
  const shown = banner.value;
  useEffect(() => {
    if (!shown || shown.error || shown.action) return;
    const timer = setTimeout(dismiss, LINGER_MS);
    return () => clearTimeout(timer);
  }, [shown]);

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
