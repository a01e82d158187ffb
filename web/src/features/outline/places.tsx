/** Places in the code on show. */

import type { RowLink, View } from "../../engine/view";
import { offset } from "../../panels/format";
import { useWorkspace } from "../../workspace/context";

/** Scrolls the listing there. The run stays where it is. */
export function OffsetLink({ at }: { at: RowLink }) {
  const { reveal } = useWorkspace();
  return (
    <button type="button" class="offset" title="Show it in the listing" onClick={() => reveal(at)}>
      {offset(at.pc)}
    </button>
  );
}

/** That of the call whose frame is on show. */
export function selectorOnShow(view: View | null): string | undefined {
  const { rows = [], start = 0, focus } = view?.calls ?? {};
  return rows[(focus ?? -1) - start]?.input.hex.slice(0, 10);
}
