"""The headline figures. A part of the benchmark yields them among its lines of detail."""

from collections.abc import Iterator
from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    measured: str
    target: str


Report = Iterator[str | Figure]


def table(figures: list[Figure]) -> str:
    """In Markdown, as docs/performance.md has it."""
    rows = [("figure", "measured", "target"), ("---", "---", "---"), *figures]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
