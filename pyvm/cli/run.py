"""`pyvm run`."""

import json
import sys

import click

from pyvm.cli.inputs import scenario_input
from pyvm.cli.run_report import final_state, result_json, step_lines
from pyvm.debug.results import result_of
from pyvm.debug.steps import observe_step
from pyvm.debug.tracing import trace_text
from pyvm.errors import InputError
from pyvm.evm.machine import Machine
from pyvm.formats.scenario.model import Scenario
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
    for number, call in enumerate(scenario.calls, 1):
        if trace:
            for line in trace_text(start(scenario, call, world)):
                click.echo(line, err=True)
        if len(scenario.calls) > 1 and not as_json:
            click.secho("\n" * (number > 1) + f"Call {number}", bold=True)
        machine = start(scenario, call, world)
        if verbose:
            _print_steps(machine)
        world = world_after(machine)
        results.append(result_of(scenario, call, machine))
        if not as_json:
            click.echo("\n".join(final_state(results[-1])))

    if as_json:
        every = {"calls": [result_json(result) for result in results]} if len(results) > 1 else {}
        click.echo(json.dumps(result_json(results[-1]) | every))
    sys.exit(0 if results[-1].success else 1)


def _print_steps(machine: Machine) -> None:
    while machine.outcome is None:
        frame = machine.frame
        click.echo("\n".join(step_lines(observe_step(machine), frame)))
    click.echo()
