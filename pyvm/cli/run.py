"""`pyvm run`."""

import json
import sys

import click

from pyvm.cli import printable
from pyvm.cli.inputs import scenario_input
from pyvm.cli.names import decoding_of
from pyvm.cli.run_decoded import decoded_lines
from pyvm.cli.run_report import final_state, result_json, step_lines
from pyvm.debug.console import Console
from pyvm.debug.decoding import Decoding
from pyvm.debug.results import result_of
from pyvm.debug.steps import observe_step
from pyvm.debug.tracing import trace_text
from pyvm.engine import FastEngine
from pyvm.errors import InputError
from pyvm.evm.machine import Machine
from pyvm.formats.scenario.model import Scenario
from pyvm.formats.scenario.receipts import receipt_sentence
from pyvm.formats.scenario.world import start, starting_world, world_after


@click.command()
@scenario_input
@click.option("-v", "--verbose", is_flag=True, help="Print what each step does.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
@click.option("--trace", is_flag=True, help="Write EIP-3155 lines to standard error.")
def run(scenario: Scenario, verbose: bool, as_json: bool, trace: bool) -> None:
    """Run code, a scenario file or a link, and print the result.

    The exit status is 1 if the code reverts or fails. With several calls, the last one counts.
    """
    if verbose and as_json:
        raise InputError("-v and --json both want standard output; use --trace beside --json")
    world, results = starting_world(scenario), []
    printed: list[list[str]] = []
    engine, decoding = FastEngine(), decoding_of(scenario)
    for number, call in enumerate(scenario.calls, 1):
        if trace:
            for line in trace_text(start(scenario, call, world)):
                click.echo(line, err=True)
        if len(scenario.calls) > 1 and not as_json:
            click.secho("\n" * (number > 1) + f"Call {number}", bold=True)
        console = Console()
        machine = start(scenario, call, world, engine, console)
        if verbose:
            _print_steps(machine, decoding)
        world = world_after(machine)
        results.append(result_of(scenario, call, machine, decoding))
        printed.append(console.lines())
        if not as_json:
            lines = [printable(row) for line in printed[-1] for row in line.split("\n")]
            decoded = decoded_lines(decoding, machine) | {"Console": lines}
            click.echo("\n".join(final_state(results[-1], decoded)))
            if verdict := receipt_sentence(call, machine):
                click.secho(verdict, fg="green" if results[-1].matches_receipt else "yellow")

    if as_json:
        calls = [
            result_json(result) | ({"console": lines} if lines else {})
            for result, lines in zip(results, printed, strict=True)
        ]
        click.echo(json.dumps(calls[-1] | ({"calls": calls} if len(calls) > 1 else {})))
    sys.exit(0 if results[-1].success else 1)


def _print_steps(machine: Machine, decoding: Decoding) -> None:
    while machine.outcome is None:
        frame = machine.frame
        step = observe_step(machine)
        click.echo("\n".join(step_lines(step, frame, decoding.argument_read(step, frame.message))))
    click.echo()
