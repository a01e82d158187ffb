import { useComputed } from "@preact/signals";
import { useWorkspace } from "../workspace/context";
import { PARTS, type PlaceName } from "./features";

/** Draws the parts that features have asked for here. */
export function Place({ name }: { name: PlaceName }) {
  return PARTS.map((part, index) => part.place === name && <Part key={index} {...part} />);
}

function Part({ when, Component }: (typeof PARTS)[number]) {
  const workspace = useWorkspace();
  const isWanted = useComputed(() => !when || !!when(workspace));
  return isWanted.value ? <Component /> : null;
}
