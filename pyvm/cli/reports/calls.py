"""The two ways in which `pyvm run` runs a call and reports it: as text, and as JSON."""

import json
import shutil
import sys
from tempfile import SpooledTemporaryFile
from typing import Any

import click

from pyvm import limits
from pyvm.api.report import final_state, result_json
from pyvm.api.results import ResultValues
from pyvm.cli import note
from pyvm.cli.reports.lessons import verdict_json, verdict_lines
from pyvm.debug.call_tree.nodes import Emitted
from pyvm.debug.call_tree.tree import CallTree
from pyvm.debug.decoding import Decoding
from pyvm.debug.timeline import finish
from pyvm.debug.timeline.calls import CallRecord
from pyvm.evm.environment import Account
from pyvm.evm.machine import Machine
from pyvm.evm.words import Address, address_hex
from pyvm.execution.calls import CallResult, PreparedCall
from pyvm.execution.console import console_lines
from pyvm.execution.receipts import receipt_sentence
from pyvm.execution.world import changes_of
from pyvm.learn.exercises import Verdict

IN_DOUBT = "The optimised code leaves lines of the trace in doubt. --debug-build settles them."
_MOST_SLOTS_LISTED = 100


class _Results:
    """Reads each call's result, so that many calls do not print the square of their number.

    Once an account has had many slots, a call that is not the last lists only those it changed.
    """

    def __init__(self, decoding: Decoding) -> None:
        self._decoding, self._large = decoding, set[Address]()

    def read(self, prepared: PreparedCall, machine: Machine) -> tuple[ResultValues, bool]:
        """Give the result, and whether its `storage` is whole."""
        address, changed = machine.frames[0].message.address, None
        if address in self._large and prepared.index < len(prepared.scenario.calls) - 1:
            changed = (changes_of(machine).get(address) or Account()).storage
        result = ResultValues.of(prepared, machine, self._decoding, storage=changed)
        if len(result.storage) > _MOST_SLOTS_LISTED:
            self._large.add(address)
        return result, changed is None


class TextReport:
    """Prints each call as it ends. With an ABI, its tree stands in for the raw state."""

    def __init__(self, decoding: Decoding) -> None:
        self._decoding, self._tree = decoding, CallTree(decoding.table, limits.TREE_BYTES // 4)
        self._results, self._is_in_doubt = _Results(decoding), False

    def run(self, prepared: PreparedCall) -> Machine:
        tree, decoding = self._tree, self._decoding
        first, noted = len(tree.nodes), len(tree.notes)
        machine = finish(tree.add(prepared))
        ended, (result, is_whole) = prepared.result(machine), self._results.read(prepared, machine)
        code = ended.message.code
        has_abi = bool(prepared.scenario.artifacts and list(decoding.abi_of(code)))
        inner = (node.fact for node in tree.nodes[first + 1 :])
        if (
            has_abi
            or decoding.call(ended.message)
            or any(isinstance(fact, CallRecord | Emitted) for fact in inner)
        ):
            from pyvm.cli.reports.tree import tree_lines

            click.echo("\n".join(tree_lines(tree, first)) + "\n")
            for sentence in tree.notes[noted:]:
                note(sentence)
        sections = self._sections(ended)
        lines = final_state(
            result,
            sections,
            nothing_ran=ended.nothing_ran,
            is_raw=not has_abi,
            storage_title="Storage" if is_whole else "Changed",
        )
        click.echo("\n".join(lines))
        self._is_in_doubt = any(one.is_in_doubt for one in result.stack_trace)
        if verdict := receipt_sentence(prepared.call, machine, prepared.scenario):
            click.secho(verdict, fg="green" if result.matches_receipt else "yellow")
        return machine

    def finish(self, verdict: Verdict | None, debugged: PreparedCall | None) -> None:
        if debugged:
            from pyvm.cli.reports.debug_build import print_debug_report

            print_debug_report(debugged)
        elif self._is_in_doubt:
            note(IN_DOUBT)
        if verdict:
            click.echo("\n".join(verdict_lines(verdict)))

    def _sections(self, ended: CallResult) -> dict[str, list[str]]:
        message, outcome = ended.message, ended.outcome
        if message.creates and outcome.success:
            return {
                "Deployed": [f"{len(outcome.output):,} bytes at {address_hex(message.address)}"]
            }
        found = self._decoding.outcome(message, outcome)
        rows = [found.text() + "  (a guess)" * found.is_guess] if found else []
        return {"Returned" if outcome.success else "Reason": rows}


class JsonReport:
    """Prints one object, once every call has ended. Until then, the calls' entries wait on disk."""

    def __init__(self, decoding: Decoding) -> None:
        self._results, self._count = _Results(decoding), 0
        self._last: dict[str, Any] = {}
        self._entries = SpooledTemporaryFile(limits.MIB, "w+")  # noqa: SIM115

    def run(self, prepared: PreparedCall) -> Machine:
        machine = prepared.start()
        machine.run()
        result, is_whole = self._results.read(prepared, machine)
        self._last = result_json(result)
        if not is_whole:
            self._last["storage_changes"] = self._last.pop("storage")
        if lines := console_lines(machine.state):
            self._last["console"] = [line.text for line in lines]
        if reason := prepared.result(machine).nothing_ran:
            self._last["nothing_ran"] = reason
        if len(prepared.scenario.calls) > 1:
            self._entries.write(", " * (self._count > 0) + json.dumps(self._last))
            self._count += 1
        return machine

    def finish(self, verdict: Verdict | None, debugged: PreparedCall | None) -> None:
        if debugged:
            from pyvm.cli.reports.debug_build import debug_report

            self._last["debug_build"] = debug_report(debugged)
        whole = json.dumps(self._last | (verdict_json(verdict) if verdict else {}))
        with self._entries as entries:
            if self._count:
                click.echo(f'{whole.removesuffix("}")}, "calls": [', nl=False)
                entries.seek(0)
                shutil.copyfileobj(entries, sys.stdout)
            click.echo("]}" if self._count else whole)
