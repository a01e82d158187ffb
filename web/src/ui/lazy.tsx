import type { ComponentType } from "preact";
import { useEffect, useState } from "preact/hooks";

const FAILED = "This part of the page could not be downloaded. Check the connection and reload.";

/** A component whose code is downloaded when it is first drawn. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  let Loaded: ComponentType<Props> | undefined;
  return function Lazy(props: Props) {
    const [outcome, setOutcome] = useState<"loaded" | "failed">();
    useEffect(() => {
      if (Loaded) return;
      load().then(
        (component) => {
          Loaded = component;
          setOutcome("loaded");
        },
        () => setOutcome("failed"),
      );
    }, []);
    if (Loaded) return <Loaded {...props} />;
    return outcome === "failed" ? (
      <p role="alert" class="bad">
        {FAILED}
      </p>
    ) : null;
  };
}
