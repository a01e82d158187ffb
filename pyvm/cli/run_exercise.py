"""An exercise's verdict, for a terminal and as JSON."""

from typing import Any

import click

from pyvm.cli import printable
from pyvm.learn.exercises import Verdict


def verdict_lines(verdict: Verdict) -> list[str]:
    outcome = (
        click.style("solved", fg="green") if verdict.solved else click.style("not solved", fg="red")
    )
    rows = (f"{'':10}{'✓' if one.passed else '✕'} {printable(one.text)}" for one in verdict.checks)
    return [click.style("Exercise  ", dim=True) + outcome, *rows]


def verdict_json(verdict: Verdict) -> dict[str, Any]:
    checks = [{"passed": check.passed, "text": check.text} for check in verdict.checks]
    return {"solved": verdict.solved, "checks": checks}
