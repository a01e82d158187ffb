"""`make bench`, or `make bench ARGS="native browser --rounds 1"` for a part of it."""

from itertools import chain

import click

from bench import (
    browser,
    history,
    interaction,
    native,
    outline,
    precompiles,
    replay,
    scripting,
    startup,
)
from bench.ratios import table
from bench.workloads import all_workloads, build_peers
from e2e.harness import chromium, served_site

PARTS = (
    "native",
    "browser",
    "interaction",
    "outline",
    "startup",
    "history",
    "precompiles",
    "replay",
    "scripting",
)


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--rounds", default=5, show_default=True, help="Each time is the median of these.")
def main(parts: tuple[str, ...], rounds: int) -> None:
    parts = parts or PARTS
    build_peers()
    if "native" in parts:
        py_evm, pyrevm = zip(*native.measure(all_workloads(), rounds), strict=True)
        print(table(list(py_evm), "py-evm"), table(list(pyrevm), "pyrevm"), "", sep="\n\n")
    with served_site() as url, chromium() as launched:
        if "browser" in parts:
            cold, warm = browser.measure(launched, url, all_workloads(), rounds)
            print(table(warm, "ethereumjs"), end="\n\n")
            print("In a new worker and a new page:", table(cold, "ethereumjs"), "", sep="\n\n")
        if "interaction" in parts:
            for line in interaction.measure(launched, url):
                print(line, flush=True)
        if "outline" in parts:
            for line in outline.measure(launched, url, rounds):
                print(line, flush=True)
        if "startup" in parts:
            print(startup.measure(launched), end="\n\n")
    if "history" in parts:
        for line in chain(history.memory_lines(), history.scaling_lines()):
            print(line, flush=True)
    if "precompiles" in parts:
        print(*precompiles.measure(rounds), sep="\n")
    if "replay" in parts:
        print(replay.measure())
    if "scripting" in parts:
        for line in scripting.measure():
            print(line, flush=True)


main()
