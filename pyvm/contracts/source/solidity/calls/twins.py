"""Of functions that are equal, the optimiser keeps one. Its code then runs for its twins too."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace
from functools import cache

from pyvm.contracts.source.solidity.calls.points import Point, Points
from pyvm.contracts.source.solidity.code import SourceCode
from pyvm.contracts.source.solidity.symbols import Function, Statement


class Twins:
    def __init__(self, code: SourceCode, points: Points) -> None:
        self._points, self.points_of = points, cache(self._points_of)
        spans = () if code.is_plain else dict.fromkeys(code.spans.values())
        kept = dict.fromkeys(filter(None, map(code.function_at, spans)))
        names = {name for function in kept for one in function.statements for name in one.calls}
        names -= {one.name for one in kept}  # one that is overridden has no code either
        gone = defaultdict(list)
        for function in (one for name in sorted(names) for one in code.named(name)):
            if function.statements:
                gone[_shape(code, function)].append(function)
        self._twins = {one: gone[shape] for one in kept if (shape := _shape(code, one)) in gone}

    def of(self, function: Function | None) -> list[Function]:
        """Give the functions that are called, have no code of their own, and may equal this one."""
        return self._twins.get(function, []) if function else []

    def _points_of(self, twin: Function, kept: Function) -> Points:
        """Give the points as they are while a function's code runs for its twin."""
        same = dict(zip(kept.statements, twin.statements, strict=True))

        def moved(point: Point | None) -> Point | None:
            if point and point.statement and (statement := same.get(point.statement)):
                return replace(point, statement=statement, span=statement.head)
            return point

        def owners(old: dict[int, Statement]) -> dict[int, Statement]:
            return {pc: same.get(one, one) for pc, one in old.items()}

        by_pc, sure, visible, own, checks = self._points
        checks = {
            pc: one._replace(statement=same.get(one.statement, one.statement))
            for pc, one in checks.items()
        }
        return Points([*map(moved, by_pc)], owners(sure), visible, owners(own), checks)


def _shape(code: SourceCode, function: Function) -> Hashable:
    if not code.contract:  # its statements are guessed, and only well where it has ranges
        return function.kind
    statements = ((one.kind, len(one.calls), one.failures) for one in function.statements)
    return len(function.parameters), len(function.returns), *statements
