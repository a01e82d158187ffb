"""`pyvm run` for a test: its call tree, and then its verdict."""

import json
from collections.abc import Callable

import click

from pyvm import limits
from pyvm.assembly.text import one_line
from pyvm.cli import note
from pyvm.cli.inputs.tests import verdict_lines
from pyvm.cli.reports.calls import IN_DOUBT
from pyvm.cli.reports.debug_build import debug_report, print_debug_report
from pyvm.cli.reports.tree import tree_lines
from pyvm.debug.call_stack import stack_frame
from pyvm.debug.call_tree.tree import CallTree
from pyvm.debug.decoding import Decoding
from pyvm.debug.timeline import finish
from pyvm.errors import LimitError
from pyvm.execution.calls import PreparedCall
from pyvm.execution.runner import Runner
from pyvm.foundry.jobs import decides
from pyvm.foundry.verdicts import Verdict, verdict_of
from pyvm.scenario.model import Call

_EXIT_STATUS = {"failed": 1, "unsupported": 2}


def print_test(
    runner: Runner,
    decoding: Decoding,
    as_json: bool,
    debug_build: bool,
    print_steps: Callable[[PreparedCall], None],
) -> int:
    """Print a test, and give the exit status. Like forge, it shows `setUp` only if that fails."""
    scenario, tree = runner.scenario, CallTree(decoding.table, limits.TREE_BYTES // 4)
    for index, call in enumerate(scenario.calls):
        prepared = runner.prepare(index)
        try:
            print_steps(prepared)
            machine = prepared.start()
            if as_json or _prepares(call):
                machine.run()
            if not as_json and not (machine.outcome and machine.outcome.success):
                machine = finish(tree.add(prepared))
            verdict = verdict_of(prepared, machine)
            runner.record(machine)
        except LimitError as error:
            verdict = Verdict("unsupported", str(error), None, index)
        if verdict.status == "unsupported" or (verdict.status != "passed" and decides(call)):
            break

    running = tree.running(index, verdict.step) if verdict.step is not None else None
    if as_json:
        debugged = {"debug_build": debug_report(prepared)} if debug_build else {}
        click.echo(json.dumps({"test": scenario.title} | verdict.to_json() | debugged))
    else:
        click.echo("".join(f"{line}\n" for line in tree_lines(tree)) if tree.nodes else "")
        for sentence in tree.notes:
            note(sentence)
        click.echo("\n".join(verdict_lines(scenario.title, verdict)))
    if running and tree.inspection and (at := stack_frame(running, tree.inspection.sources)).line:
        click.echo(f"    at {one_line(at.place)}")
        if at.is_in_doubt and not debug_build:
            note(IN_DOUBT)
    if debug_build and not as_json:
        print_debug_report(prepared)
    return _EXIT_STATUS.get(verdict.status, 0)


def _prepares(call: Call) -> bool:
    return call.to is None or bool(call.form and call.form.signature == "setUp()")
