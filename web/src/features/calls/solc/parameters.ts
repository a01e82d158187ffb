/** When an edit adds, removes or reorders parameters, arguments follow their names. */

import type { Parameter } from "../abi/items";

export function argumentsFor(now: Parameter[], before: Parameter[], args: string[]): string[] {
  const placeIn = (list: Parameter[], { name }: Parameter) =>
    name ? list.findIndex((one) => one.name === name) : -1;
  const places = now.map((input, index) => {
    const [place, old] = [placeIn(before, input), before[index]];
    if (place >= 0 || !old || placeIn(now, old) >= 0) return place;
    const isRenamed = now.length === before.length || input.name === old.name;
    return isRenamed ? index : -1;
  });
  return places.map((place) => args[place] ?? "");
}
