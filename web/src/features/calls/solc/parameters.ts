/** When an edit adds, removes or reorders parameters, arguments follow their names. */

import { onOpen } from "../../../workspace/store";
import type { Parameter } from "../abi/items";

/** Arguments whose parameters have gone, in case the edit is undone. */
const orphans = new Map<string, string>();
onOpen(() => orphans.clear());

/** `call` tells one call's arguments from another's. */
export function argumentsFor(
  now: Parameter[],
  before: Parameter[],
  args: string[],
  call: string,
): string[] {
  const placeIn = (list: Parameter[], { name }: Parameter) =>
    name ? list.findIndex((one) => one.name === name) : -1;
  const places = now.map((input, index) => {
    const [place, old] = [placeIn(before, input), before[index]];
    if (place >= 0 || !old || placeIn(now, old) >= 0) return place;
    const isRenamed = now.length === before.length || input.name === old.name;
    return isRenamed ? index : -1;
  });
  before.forEach(({ name }, index) => {
    if (!places.includes(index)) orphans.set(`${call} ${name}`, args[index] ?? "");
  });
  return places.map(
    (place, index) => args[place] ?? orphans.get(`${call} ${now[index]?.name}`) ?? "",
  );
}
