"""In Chromium: the shipped worker, with checkpoints on, beside @ethereumjs/evm."""

from collections import defaultdict

from playwright.sync_api import Browser

from bench.figures import Figure, Report
from bench.ratios import Row, compare, first_and_repeat, scored_of, table
from bench.workloads import PEERS, Draft, Run, all_workloads, draft
from e2e.harness import Worker

RUN_TO_END = """async (draft) => {
  await request("load", { draft });
  await request("look", { windows: {} });
  const began = performance.now();
  let progress = await request("move", { move: { to: "end" }, windows: {} });
  while (progress.moving) progress = await request("resume", { windows: {} });
  const { output, gasUsed } = progress.view.result;
  return [(performance.now() - began) / 1000, output.hex, Number(gasUsed)];
}"""


def measure(browser: Browser, url: str, rounds: int) -> Report:
    cold, warm = passes(browser, url, all_workloads(), rounds)
    yield table(warm, "ethereumjs")
    yield "In a new worker and a new page:\n"
    yield table(cold, "ethereumjs")
    name = "Chromium against ethereumjs, first run / repeat"
    yield Figure(name, first_and_repeat(warm), "4× / 6.5×")
    ratio, slowest = min((row.peer / row.first, row.name) for row in scored_of(warm))
    yield Figure("The slowest workload, first run", f"{ratio:.3g}× ({slowest})", "1.3×")


def passes(
    browser: Browser, url: str, workloads: dict[str, Draft], rounds: int
) -> tuple[list[Row], list[Row]]:
    """Times from a first pass, in which the browser is still compiling both engines, and from
    the rounds after it."""
    first, repeat, peer = (defaultdict[str, list[Run]](list) for _ in range(3))
    with browser.new_page() as ours, browser.new_page() as theirs:
        Worker(ours, url)
        theirs.add_script_tag(path=PEERS / "build" / "ethereumjs.js")
        for number in range(1 + rounds):
            for name, original in workloads.items():
                workload = unseen(original, number)
                first[name].append(Run(*ours.evaluate(RUN_TO_END, workload)))
                repeat[name].append(Run(*ours.evaluate(RUN_TO_END, workload)))
                peer[name].append(Run(*theirs.evaluate("runOnEthereumjs", workload)))

    def rows(part: slice) -> list[Row]:
        return [compare(n, first[n][part], repeat[n][part], peer[n][part]) for n in workloads]

    return rows(slice(1)), rows(slice(1, None))


def unseen(workload: Draft, number: int) -> Draft:
    """Translations are kept by code, so code with another last byte has none."""
    codes = {each["address"]: f"{each['code']}{number:02x}" for each in workload["accounts"]}
    return draft(codes, workload["calls"][0]["data"])
