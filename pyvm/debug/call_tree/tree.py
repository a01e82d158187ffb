"""Builds the call tree of a scenario, one call after another."""

from collections.abc import Generator
from contextlib import closing

from pyvm import limits
from pyvm.contracts.decoding.name_table import NameTable
from pyvm.contracts.source.tracker import Activation
from pyvm.debug.analyses.history import History
from pyvm.debug.analyses.stack_trace import stack_trace
from pyvm.debug.call_tree.builder import Builder, Nodes
from pyvm.debug.call_tree.functions import Boundary, function_boundaries
from pyvm.debug.call_tree.nodes import Node
from pyvm.debug.call_tree.setup import setup_note
from pyvm.debug.inspection import Inspection
from pyvm.evm.machine import Machine
from pyvm.evm.words import Address
from pyvm.execution.calls import PreparedCall
from pyvm.execution.runner import Budget, OutOfSteps

_MOST_FOLLOWED_STEPS = 5_000_000  # in one call, for its internal functions


class CallTree:
    def __init__(self, names: NameTable | None = None, room: int = limits.TREE_BYTES) -> None:
        """Start an empty tree. `names` is the table from which unknown selectors are guessed."""
        self.notes: list[str] = []  # what it leaves out, and what is set between calls
        self.inspection: Inspection | None = None  # of the latest call: it decodes, and has labels
        self._names, self._nodes = names, Nodes(room, [], {})
        self._histories: dict[int, History] = {}  # by call, where there is source

    @property
    def nodes(self) -> list[Node]:
        return self._nodes.items

    def add(
        self, prepared: PreparedCall, budget: Budget | None = None
    ) -> Generator[None, None, Machine]:
        """Run the next call in slices, and give its machine. What ran before an error is kept."""
        self.inspection = inspection = Inspection(prepared, self._names, like=self.inspection)
        if note := setup_note(inspection):
            self.notes.append(note)
        had_room, first, budget = self._nodes.room >= 0, len(self.nodes), budget or Budget()
        functions = (yield from self._follow(inspection)) if had_room else []
        builder = Builder(prepared, self._nodes, functions)
        machine = builder.machine
        with closing(builder.work()) as work:
            for _ in work:
                inspection.preimages.include(machine.state.preimages)
                if machine.position > budget.left:
                    raise OutOfSteps(f"only the first {budget.steps:,} steps are listed")
                yield
        budget.left -= machine.position
        if had_room and self._nodes.room < 0:
            where = f"step {self.nodes[-1].step:,} of call {prepared.index + 1}"
            self.notes.append(
                f"The tree is full: what happens within calls after {where} is not listed."
            )
        if self.nodes[first].failure and prepared.index in self._histories:
            self._explain(self.nodes[first:], inspection)
        return machine

    def running(self, call: int, step: int) -> Activation | None:
        """Give the function that takes this step, at its statement, if there is source."""
        history = self._histories.get(call)
        return history.at(step).own(step)[1].activation if history else None

    def code_at(self, address: Address) -> bytes:
        return self._nodes.codes.get(address, b"")

    def _follow(self, inspection: Inspection) -> Generator[None, None, list[Boundary]]:
        """Follow the call through its source, if it has any, and find its internal functions."""
        if not inspection.has_call_stack:
            return []
        recorder, index = inspection.recorder, inspection.prepared.index
        yield from recorder.work(_MOST_FOLLOWED_STEPS)
        if not recorder.is_done:
            most = f"{_MOST_FOLLOWED_STEPS:,} steps"
            self.notes.append(
                f"Call {index + 1} takes over {most}, so its functions are not listed."
            )
            return []
        self._histories[index] = recorder.history
        return (yield from function_boundaries(recorder.history))

    def _explain(self, nodes: list[Node], inspection: Inspection) -> None:
        """Give a call's failure the cause that its stack trace has, such as "f is not payable"."""
        trace = stack_trace(inspection)
        for node in nodes:
            if node.failure and node.failure.step == trace.step:
                node.failure = node.failure._replace(cause=trace.cause)
