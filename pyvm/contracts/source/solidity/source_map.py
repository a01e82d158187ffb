"""The source map of what solc has compiled: Solidity, or Yul."""

from collections.abc import Hashable, Iterable
from functools import cached_property

from pyvm.contracts.source.artifact_map import ArtifactMap
from pyvm.contracts.source.matching import Match
from pyvm.contracts.source.place import Line, Place
from pyvm.contracts.source.solidity.calls.blame import revert_of
from pyvm.contracts.source.solidity.calls.call_stack import Call, Stack
from pyvm.contracts.source.solidity.calls.causes import cause_of
from pyvm.contracts.source.solidity.calls.evidence import Witness
from pyvm.contracts.source.solidity.calls.points import Points, find_points
from pyvm.contracts.source.solidity.calls.tracker import SolidityTracker
from pyvm.contracts.source.solidity.code import SourceCode
from pyvm.contracts.source.solidity.symbols import Function, Statement
from pyvm.contracts.source.solidity.variables.folding import constant_keys
from pyvm.contracts.source.solidity.variables.scopes import Scope
from pyvm.contracts.source.source_map import FrameData, FrameEnd, Group
from pyvm.contracts.source.tracker import Activation, Tracker, Visit
from pyvm.contracts.source.values import Value
from pyvm.evm.frame import Message

_NO_SYMBOLS = (
    "Parameters and locals need Solidity's syntax tree, which did not come with this code."
)


class SolidityMap(ArtifactMap):
    has_call_stack = True

    def __init__(self, code: SourceCode) -> None:
        super().__init__(Match(code.artifact, code.is_creation))
        self.code = code
        self.lacking = None if code.contract else _NO_SYMBOLS

    @cached_property
    def _points(self) -> Points:
        return find_points(self.code)

    @cached_property
    def _witness(self) -> Witness:
        return Witness(self.code, self._points)

    def place(self, pc: int, activation: Activation | None = None) -> Place | None:
        """The instruction's own range counts only if it is a part of the running statement."""
        own = self.code.spans.get(pc)
        if activation is None or activation.site is None:
            return own and self.code.place(own)
        statement = activation.detail.statement
        if own and statement and statement.head.holds(own) and own.line == activation.site.line:
            return self.code.place(own)
        return activation.site

    def pcs_of(self, line: Line) -> Iterable[int]:
        code, wanted = self.code, self.code.standing_for(line)
        functions = [one for one in wanted if isinstance(one, Function)]
        statements = {one for one in wanted if isinstance(one, Statement)}
        if not code.is_plain:  # a call that is inlined may show only once its callee runs
            callees = (
                each for one in statements for name in one.calls for each in code.named(name)
            )
            statements |= {one for callee in callees for one in callee.statements}
        statements |= {one for function in functions for one in function.statements}
        heads = {one.span for one in functions}
        yield from (
            pc for pc, one in enumerate(self._points.by_pc) if one and one.statement in statements
        )
        yield from (pc for pc, span in code.spans.items() if span in heads)

    def begins(self, line: Line, visit: Visit) -> bool:
        call, wanted = visit.calls[-1].detail, self.code.standing_for(line)
        if visit.enters and call.function in wanted:
            return True
        return visit.begins and not visit.repeats_line and call.statement in wanted

    def entry(self, message: Message) -> Hashable:
        entry = self.code.entry_point(message.data)
        return Stack((Call(entry.function, self.code.name, entry.name),), is_root=True)

    def tracker(self, state: Hashable) -> Tracker:
        assert isinstance(state, Stack)
        return SolidityTracker(self.code, self._points, self._witness, state)

    def failure(self, end: FrameEnd) -> Hashable:
        return revert_of(self.code, end)

    def may_pass_on(self, activation: Activation) -> bool:
        statement = activation.detail.statement
        return statement is None or statement.is_in_assembly

    def cause(self, end: FrameEnd, lacked_code: int | None) -> str | None:
        return cause_of(self.code, end, lacked_code)

    def variables(self, data: FrameData) -> list[tuple[Group, Value]]:
        data.hashed.include(self.folded)
        return Scope(self.code, data).variables()

    def arguments(self, data: FrameData) -> list[Value]:
        return Scope(self.code, data).parameters()

    def _constant_keys(self) -> Iterable[bytes]:
        return (key for file in self.code.files.values() for key in constant_keys(file))
