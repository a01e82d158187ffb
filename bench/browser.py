"""In Chromium: the shipped worker, with checkpoints on, beside @ethereumjs/evm."""

from collections import defaultdict

from playwright.sync_api import Browser

from bench.ratios import Row, compare
from bench.workloads import MAIN, PEERS, Draft, Run, draft
from e2e.harness import Worker
from pyvm import assemble

RUN_TO_END = """async (draft) => {
  await request("load", { draft });
  await request("look", { windows: {} });
  const began = performance.now();
  let progress = await request("move", { move: { to: "end" }, windows: {} });
  while (progress.moving) progress = await request("resume", { windows: {} });
  const { output, gasUsed } = progress.view.result;
  return [(performance.now() - began) / 1000, output.hex, Number(gasUsed)];
}"""

# Both engines run this first, so that no workload pays for imports or for a cold JIT compiler.
WARM_UP = """
PUSH 50000
again: JUMPDEST
DUP1 DUP1 MUL PUSH 7 XOR PUSH 0 MSTORE PUSH 0 MLOAD POP
PUSH 1 SWAP1 SUB DUP1 PUSH again JUMPI
"""


def measure(browser: Browser, url: str, workloads: dict[str, Draft], rounds: int) -> list[Row]:
    warm_up = draft({MAIN: "0x" + assemble(WARM_UP, fork="london").hex()})
    first, repeat, peer = (defaultdict[str, list[Run]](list) for _ in range(3))
    with browser.new_page() as theirs:
        theirs.add_script_tag(path=PEERS / "build" / "ethereumjs.js")
        theirs.evaluate("runOnEthereumjs", warm_up)
        for _ in range(rounds):
            with browser.new_page() as ours:  # a new worker has nothing translated
                Worker(ours, url)
                ours.evaluate(RUN_TO_END, warm_up)
                for name, workload in workloads.items():
                    first[name].append(Run(*ours.evaluate(RUN_TO_END, workload)))
                    repeat[name].append(Run(*ours.evaluate(RUN_TO_END, workload)))
                    peer[name].append(Run(*theirs.evaluate("runOnEthereumjs", workload)))
    return [compare(name, first[name], repeat[name], peer[name]) for name in workloads]
