import { useEffect, useState } from "preact/hooks";
import type { Engine } from "../../engine/client";
import type { VerdictView } from "../../engine/protocol";
import type { Scenario } from "../../engine/scenario";

/** Python's verdict on this scenario's exercise, or why it gave none. Nothing until it answers. */
export function useVerdict(engine?: Engine, scenario?: Scenario | null) {
  const [answer, setAnswer] = useState<{ scenario: Scenario; verdict: VerdictView | string }>();
  useEffect(() => {
    if (!scenario?.exercise) return;
    engine
      ?.request("verdict", { scenario })
      .catch((error: Error) => error.message)
      .then((verdict) => setAnswer({ scenario, verdict }));
  }, [scenario]);
  return answer?.scenario === scenario ? answer?.verdict : undefined;
}
