/** The page's side of the seam in pyvm/contracts/outline/analysis.py, and the graph's layout. */

import wasm from "evmole/evmole_bg.wasm?url&no-inline";
import init, { type Block, contractInfo, type DynamicJump } from "evmole/no_tla";
import type { FoundBlock, FoundFunction } from "../../engine/protocol";

async function functions(code: string): Promise<FoundFunction[]> {
  await init({ module_or_path: wasm });
  const found = contractInfo(code, { selectors: true, arguments: true, stateMutability: true });
  return (found.functions ?? []).map((one) => ({
    selector: one.selector,
    pc: one.bytecodeOffset,
    arguments: one.arguments ?? "",
    mutability: one.stateMutability ?? "",
  }));
}

async function blocks(code: string): Promise<FoundBlock[]> {
  await init({ module_or_path: wasm });
  const graph = contractInfo(code, { controlFlowGraph: true }).controlFlowGraph;
  // Each block comes as a Map, whatever the package's declarations say.
  const maps = (graph?.blocks ?? []) as unknown as Map<string, unknown>[];
  const found = maps.map((map) => Object.fromEntries(map) as Block);
  const starts = new Map(found.map((block) => [block.id, block.start]));
  const jump = ({ to, path }: DynamicJump) => ({
    to: starts.get(to ?? -1) ?? null,
    path: path.flatMap((id) => starts.get(id) ?? []),
  });
  function jumps({ data }: Block) {
    // Its declarations give one computed jump where there is a list of them.
    const fields = data as unknown as Record<string, number | DynamicJump[] | undefined>;
    return [fields.to, fields.true_to, fields.false_to]
      .flatMap((target) => (typeof target === "number" ? { to: target, path: [] } : (target ?? [])))
      .map(jump);
  }
  return found.map((block) => ({ start: block.start, last: block.end, jumps: jumps(block) }));
}

const layout = async (input: Parameters<typeof import("./layout").layOut>[0]) =>
  (await import("./layout")).layOut(input);

const JOBS = { functions, blocks, layout };
export type Jobs = typeof JOBS;

self.onmessage = ({ data }: MessageEvent<{ job: keyof Jobs; input: never }>) =>
  JOBS[data.job](data.input).then(
    (output) => postMessage({ output }),
    (error) => postMessage({ error: String(error?.message ?? error) }),
  );
