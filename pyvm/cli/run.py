"""`pyvm run`."""

import sys
from dataclasses import replace
from pathlib import Path

import click

from pyvm.api.opening import scenario_to_run
from pyvm.api.report import step_lines
from pyvm.cli import note
from pyvm.cli.inputs.options import scenario_input
from pyvm.cli.inputs.stops import read_watches, stop_options
from pyvm.cli.names import decoding_of
from pyvm.cli.reports.calls import JsonReport, TextReport
from pyvm.cli.reports.lessons import comparison_lines
from pyvm.cli.reports.stops import stop_lines
from pyvm.debug.analyses.tracing import trace_text
from pyvm.debug.decoding import Decoding
from pyvm.debug.steps import observe_step
from pyvm.errors import InputError
from pyvm.evm.machine import Machine
from pyvm.execution.calls import PreparedCall
from pyvm.execution.runner import Runner
from pyvm.learn.exercises import judge, with_answer
from pyvm.pastes.files import read_text
from pyvm.scenario.model import Scenario


@click.command()
@scenario_input
@click.option("-v", "--verbose", is_flag=True, help="Print what each step does.")
@stop_options
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
@click.option("--trace", is_flag=True, help="Write EIP-3155 lines to standard error.")
@click.option(
    "--exercise",
    metavar="FILE",
    help="Mark the input as an answer to this.",
)
def run(
    scenario: Scenario,
    verbose: bool,
    breakpoints: tuple[str, ...],
    watches: tuple[str, ...],
    as_json: bool,
    trace: bool,
    exercise: str | None,
) -> None:
    """Run code, a scenario file or a link, and print the result.

    The exit status is 1 if the code reverts or fails, or if its contract was not deployed. With
    several calls, the last one counts. For an exercise, it is 0 if that is solved, 1 if not,
    and 2 if it could not be checked.
    """
    has_stops, watches = bool(breakpoints or watches), read_watches(watches, scenario)
    if (verbose or has_stops) and as_json:
        option = "-v" if verbose else "--break" if breakpoints else "--watch"
        raise InputError(
            f"{option} and --json both want standard output; use --trace beside --json"
        )
    if exercise:
        task = scenario_to_run(read_text(None if exercise == "-" else Path(exercise)))
        scenario = with_answer(task, scenario)
    marked = judge(scenario, scenario.exercise) if scenario.exercise else None
    # What is reported is the real run. Only steps and variables are a debug build's.
    debugged, scenario = scenario, replace(scenario, debug_build=False)
    runner, decoding = Runner(scenario), decoding_of(scenario)
    report = JsonReport(decoding) if as_json else TextReport(decoding)
    is_test = bool(scenario.test and not marked)

    def print_steps(prepared: PreparedCall) -> None:
        index = prepared.index
        if trace:
            for line in trace_text(prepared.start()):
                click.echo(line, err=True)
        if len(scenario.calls) > 1 and not as_json and (verbose or not is_test):
            click.secho("\n" * (index > 0) + f"Call {index + 1}", bold=True)
        if breakpoints or (has_stops and index == len(scenario.calls) - 1):
            lines = stop_lines(breakpoints, watches, replace(prepared, scenario=debugged))
            for count, line in enumerate(lines):
                if is_test and breakpoints and not (count or verbose):
                    form = prepared.call.form
                    name = "constructor" if prepared.call.to is None else form and form.signature
                    click.secho(f"Call {index + 1}" + f": {name}" * bool(name), bold=True)
                click.echo(line)
        if verbose:
            _print_steps(replace(prepared, scenario=debugged).start(), decoding)

    if is_test:
        from pyvm.cli.reports.tests import print_test

        sys.exit(print_test(runner, decoding, as_json, debugged.debug_build, print_steps))
    for index in range(len(scenario.calls)):
        prepared = runner.prepare(index)
        print_steps(prepared)
        last = runner.record(report.run(prepared))
        if last.absent and as_json and not trace:
            note(f"{last.absent}.")
    if runner.error:
        raise runner.error
    report.finish(marked, prepared if debugged.debug_build else None)
    if scenario.baseline and not as_json:
        click.echo("\n".join(comparison_lines(scenario)))
    if marked and marked.solved is None:
        sys.exit(2)
    sys.exit(0 if (marked.solved if marked else last.outcome.success and not last.absent) else 1)


def _print_steps(machine: Machine, decoding: Decoding) -> None:
    while machine.outcome is None:
        frame = machine.frame
        step = observe_step(machine)
        click.echo("\n".join(step_lines(step, frame, decoding.argument_read(step, frame.message))))
    click.echo()
