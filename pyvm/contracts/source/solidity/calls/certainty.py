"""Every place where code that was built via IR may be.

Its ranges are enough for a good guess, but not to rule a line out: a statement may leave no trace,
or lend its range to an equal expression. So only two things count here. One is the source. The
other is the range of an instruction that calls or decides a failure, outside merged code.
"""

from collections.abc import Callable
from functools import cache

from pyvm.contracts.source.solidity.calls.points import Check
from pyvm.contracts.source.solidity.calls.source_flow import Path, SourceFlow, end_of
from pyvm.contracts.source.solidity.calls.twins import Twins
from pyvm.contracts.source.solidity.symbols import Function, Statement

_MOST_PATHS = 500

Fits = Callable[[Statement], bool]


class Certainty:
    """Each method gives all the paths from a function, or none if it cannot."""

    def __init__(self, flow: SourceFlow, twins: Twins) -> None:
        self._flow, self._twins = flow, twins
        self._to = cache(self._paths_to)

    def running(self, function: Function | None, own: Statement, opcode: str) -> list[Path]:
        """All of a block of assembly may have the block's range."""
        if own.kind != "assembly":
            return self._to(function, own)
        return self._fitting(function, lambda one: opcode in one.calls and own.span.holds(one.span))

    def calling(self, function: Function | None, fits: Fits, own: Statement | None) -> list[Path]:
        return (self._to(function, own) if own and fits(own) else []) or self._fitting(
            function, fits
        )

    def failing(self, function: Function | None, fits: Fits, check: Check | None) -> list[Path]:
        if check and (paths := self._decided_by(function, fits, check)):
            return paths
        # A function that is called through a variable may have been inlined.
        paths = self._fitting(function, lambda one: fits(one) or "*" in one.calls)
        return paths if any(fits(end_of(one)) for one in paths) else []

    def _fitting(self, function: Function | None, fits: Fits) -> list[Path]:
        found: dict[Function, list[Path]] = {}

        def within(callee: Function) -> list[Path]:
            if callee not in found:
                found[callee] = []  # a function is not inlined in itself
                found[callee] = gather(callee, is_outermost=False)
            return found[callee]

        def gather(own: Function | None, is_outermost: bool) -> list[Path]:
            paths: list[Path] = []
            for at, callees in self._flow.parts(own, is_outermost):
                paths += [((own, at),)] * (isinstance(at, Statement) and fits(at))
                paths += (((own, at), *rest) for one in callees for rest in within(one))
            return paths[:_MOST_PATHS]

        if function:
            found[function] = []
        paths = gather(function, is_outermost=True)
        return paths if len(paths) < _MOST_PATHS else []

    def _paths_to(self, function: Function | None, end: Statement) -> list[Path]:
        twins = self._twins.of(end.function) if end.function is not function else []
        index = end.function.statements.index(end) if end.function else 0
        return self._fitting(
            function, {end, *(one.statements[index] for one in twins)}.__contains__
        )

    def _decided_by(self, function: Function | None, fits: Fits, check: Check) -> list[Path]:
        own = check.statement
        statements = self._flow.reverts_of(own) if check.chooses_arm else [own]
        paths = [path for one in filter(fits, statements) for path in self._to(function, one)]
        # What a loop does not change is worked out before it, and later statements use that too.
        in_loop = (isinstance(at, Statement) and at.loop for path in paths for _, at in path)
        return [] if check.is_movable and any(in_loop) else paths
