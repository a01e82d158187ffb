import { abi, fetched } from "./state";

export async function loadAbi(): Promise<typeof import("./abi")> {
  const loaded = await fetched("ABI library", import("./abi"));
  abi.value = loaded;
  return loaded;
}
