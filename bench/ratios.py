"""Speed as a ratio to a peer in the same run."""

from statistics import geometric_mean, median
from typing import NamedTuple

from bench.workloads import SCORED, Run


class Row(NamedTuple):
    name: str
    first: float
    repeat: float
    peer: float


def compare(name: str, first: list[Run], repeat: list[Run], peer: list[Run]) -> Row:
    results = {(run.output, run.gas_used) for run in (*first, *repeat, *peer)}
    if len(results) > 1:
        raise SystemExit(f"{name}: the outputs or the gas disagree: {results}")
    return Row(name, *(median(run.seconds for run in runs) for runs in (first, repeat, peer)))


def table(rows: list[Row], peer: str) -> str:
    """In Markdown, as docs/performance.md has it."""
    lines = [
        f"| workload | {peer} | first run | repeat run | first, ratio | repeat, ratio |",
        "| --- | ---: | ---: | ---: | ---: | ---: |",
    ]

    def add(row: Row) -> None:
        times = " | ".join(f"{1000 * each:,.1f} ms" for each in (row.peer, row.first, row.repeat))
        ratios = f"{row.peer / row.first:.3g}× | {row.peer / row.repeat:.3g}×"
        lines.append(f"| {row.name} | {times} | {ratios} |")

    scored = [row for row in rows if row.name in SCORED]
    for row in scored:
        add(row)
    first = geometric_mean(row.peer / row.first for row in scored)
    repeat = geometric_mean(row.peer / row.repeat for row in scored)
    lines.append(f"| **geometric mean** | | | | **{first:.3g}×** | **{repeat:.3g}×** |")
    for row in rows:
        if row not in scored:
            add(row)
    return "\n".join(lines)
