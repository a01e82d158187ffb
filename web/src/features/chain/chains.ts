import all from "virtual:chains";

export const MAINNET = 1;
const COMMON_IDS = [MAINNET, 11155111, 560048, 8453, 42161, 10, 137, 56, 100];

export const chainOf = (id: number | null) => all.find((chain) => chain.id === id);
export const chainName = (id: number) =>
  id === 0 ? "A script's chain" : (chainOf(id)?.name ?? `Chain ${id}`);

export const COMMON = COMMON_IDS.flatMap((id) => chainOf(id) ?? []);
export const OTHERS = all.filter(({ id }) => !COMMON_IDS.includes(id));

/** Null unless the host is the explorer of just one chain. */
export function chainOfExplorer(host: string | null): number | null {
  const hostOf = (url = "") => url.replace(/^https?:\/\/(www\.)?|\/.*/g, "");
  const [chain, another] = host ? all.filter(({ explorer }) => hostOf(explorer) === host) : [];
  return chain && !another ? chain.id : null;
}
