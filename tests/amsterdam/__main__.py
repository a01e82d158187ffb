"""The long runs: `python -m tests.amsterdam programs --count 20000`, and `… state-tests PATH`."""

import json
import sys
from collections import Counter
from pathlib import Path

import click

from tests.amsterdam.compare import AS_PUBLISHED, cases_of, compare, started_peer
from tests.amsterdam.programs import generate


@click.group()
def main():
    pass


@main.command()
@click.option("--start", default=0, help="The first seed.")
@click.option("--count", default=20_000, help="How many programs to compare.")
def programs(start, count):
    report((f"seed {seed}", generate(seed)) for seed in range(start, start + count))


@main.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
def state_tests(folder):
    report(
        (f"{path.relative_to(folder)} {name} {case['post']['Amsterdam'][0]['indexes']}", case)
        for path in sorted(folder.rglob("*.json"))
        for name, test in json.loads(path.read_bytes()).items()
        for case in cases_of(test)
    )


def report(tests):
    totals = Counter()
    with started_peer() as peer:
        for count, (name, test) in enumerate(tests):
            if count % 1_000 == 0:
                print(f"{count:,} so far", file=sys.stderr, flush=True)
            try:
                agreement, machine = compare(peer, test)
            except AssertionError as difference:
                totals["different"] += 1
                print(f"DIFFERENT {name}: {difference}", flush=True)
                continue
            totals.update({agreement: 1, "of which rejected": machine is None})
            totals["steps"] += machine.position if machine else 0
            if agreement != AS_PUBLISHED:
                print(f"{agreement}: {name}", flush=True)
    print(", ".join(f"{int(number):,} {name}" for name, number in totals.items()))
    sys.exit(bool(totals["different"]))


main()
