/** The little of this feature that every visitor gets: noticing a link that offers to load. */

import type { Workspace } from "../../workspace/workspace";

let offered = "";

/** The fragment that opened the dialog, if one did. */
export function takeOffered(): string {
  const fragment = offered;
  offered = "";
  return fragment;
}

export function startChain(workspace: Workspace): void {
  function offer() {
    if (!/[#&](tx|address)=/.test(location.hash)) return;
    offered = location.hash;
    workspace.openDialog("transaction");
  }
  addEventListener("hashchange", offer);
  offer();
}
