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


def scored_of(rows: list[Row]) -> list[Row]:
    return [row for row in rows if row.name in SCORED]


def mean_ratios(rows: list[Row]) -> tuple[float, float]:
    """Of first runs, and of repeat runs."""
    return (
        geometric_mean(row.peer / row.first for row in rows),
        geometric_mean(row.peer / row.repeat for row in rows),
    )


def first_and_repeat(rows: list[Row]) -> str:
    return " / ".join(f"{ratio:.3g}×" for ratio in mean_ratios(scored_of(rows)))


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

    scored = scored_of(rows)
    for row in scored:
        add(row)
    first, repeat = mean_ratios(scored)
    lines.append(f"| **geometric mean** | | | | **{first:.3g}×** | **{repeat:.3g}×** |")
    for row in rows:
        if row not in scored:
            add(row)
    return "\n".join(lines) + "\n"
