"""A long run: `python -m tests.differential --count 100000`."""

import json
import sys
import time
from collections import Counter

import click

from tests.differential.cases import generate
from tests.differential.compare import compare
from tests.differential.specification import TooLong

REPORTED = (
    *("CALL", "CALLCODE", "DELEGATECALL", "STATICCALL", "CREATE", "CREATE2", "SELFDESTRUCT"),
    *("precompile", "Revert", "OutOfGasError", "WriteInStaticContext", "invalid transaction"),
    "RIPEMD departure",
)


@click.command()
@click.option("--start", default=0, help="The first seed.")
@click.option("--count", default=100_000, help="How many programs to compare.")
@click.option("--show", is_flag=True, help="Print the first seed's state test, and stop.")
def main(start, count, show):
    if show:
        print(json.dumps({f"seed {start}": generate(start)}, indent=1))
        return
    reached, totals, seed = Counter(), Counter(), start
    while totals["programs"] < count:
        try:
            difference, run = compare(generate(seed))
        except TooLong:
            totals["left out as too long"] += 1
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
        else:
            totals.update(programs=1, steps=len(run.steps), differences=difference is not None)
            reached.update(run.events.keys())
            if difference:
                print(f"seed {seed}: {difference:.600}", flush=True)
            if totals["programs"] % 5_000 == 0:
                print(f"{totals['programs']:,} in {time.process_time():.0f} s", flush=True)
        seed += 1
    print("programs that reach:", ", ".join(f"{name} {reached[name]:,}" for name in REPORTED))
    print(", ".join(f"{int(number):,} {name}" for name, number in totals.items()))
    sys.exit(bool(totals["differences"]))


main()
