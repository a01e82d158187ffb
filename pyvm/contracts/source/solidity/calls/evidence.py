"""Where optimised code can be, going only by the instructions whose ranges can be trusted.

The tracker names its best guess at each step. At a failure or a call, this says whether that guess
is possible at all, and what else is. From the last statement that was seen, the run can have gone
on through any that leave no trace, but not past one that would have been seen.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from pyvm.contracts.source.solidity.calls.certainty import Certainty
from pyvm.contracts.source.solidity.calls.points import Points
from pyvm.contracts.source.solidity.calls.source_flow import Path, SourceFlow, end_of
from pyvm.contracts.source.solidity.calls.twins import Twins
from pyvm.contracts.source.solidity.code import SourceCode
from pyvm.contracts.source.solidity.symbols import Function, Statement

_MOST_PATHS = 500


class Evidence(NamedTuple):
    paths: tuple[Path, ...] = ()  # all the ways to the statement last seen; none before the first
    # The same for one seen since, which could not come next. Via IR, an expression may take the
    # range of an equal one. So this counts only if the next bears it out.
    strays: tuple[Path, ...] = ()
    called: frozenset[Function] = frozenset()  # by a jump since then, and so not inlined
    has_branched: bool = False  # since then, at a conditional jump that is no statement's own

    @property
    def statement(self) -> Statement | None:
        return end_of(self.paths[0]) if self.paths else None


class Witness:
    def __init__(self, code: SourceCode, points: Points) -> None:
        self._flow, self._visible = SourceFlow(code), points.visible
        self._has_strays = code.is_via_ir
        self.twins = Twins(code, points)
        self.certainty = Certainty(self._flow, self.twins) if code.is_via_ir else None
        self.seeing = lru_cache(4_096)(self._seeing)

    def possible(
        self,
        function: Function | None,
        evidence: Evidence,
        fits: Callable[[Statement], bool],
        may_precede_its_trace: bool = False,
    ) -> list[Path]:
        """Give the paths to the statements that fit and that the run may be at, likeliest first."""
        is_open, found = may_precede_its_trace and evidence.has_branched, []
        for paths in [evidence.paths] + [evidence.strays] * bool(evidence.strays):
            ahead = self._ahead(function, paths, evidence.called, self._visible)
            found += [
                *paths,
                *(one for one in ahead if is_open or end_of(one) not in self._visible),
            ]
        return [one for one in dict.fromkeys(found) if fits(end_of(one))]

    def reachable(
        self, function: Function | None, evidence: Evidence, fits: Callable[[Statement], bool]
    ) -> list[Path]:
        """Give the same by the source alone, for when the evidence allows nothing."""
        ahead = self._ahead(function, evidence.paths, evidence.called, frozenset())
        return [one for one in ahead if fits(end_of(one))]

    def _seeing(
        self, function: Function | None, evidence: Evidence, statement: Statement
    ) -> Evidence:
        """Take in an instruction of a statement's."""

        def reaching(paths: tuple[Path, ...], visible: frozenset[Statement]) -> tuple[Path, ...]:
            # A function that one call jumps to may be inlined at the next.
            for called in dict.fromkeys((evidence.called, frozenset[Function]())):
                reached = (*paths, *self._ahead(function, paths, called, visible))
                if found := dict.fromkeys(one for one in reached if end_of(one) is statement):
                    return tuple(found)
            return ()

        paths, strays = reaching(evidence.paths, self._visible), evidence.strays
        if strays and end_of(strays[0]) is not statement:
            paths = tuple(dict.fromkeys(paths + reaching(strays, self._visible)))
        if paths:
            return Evidence(paths, (), evidence.called if paths == evidence.paths else frozenset())
        if (paths := reaching(evidence.paths, frozenset())) and not self._has_strays:
            return Evidence(paths)
        return evidence._replace(strays=paths or strays, has_branched=True)

    def _ahead(
        self,
        function: Function | None,
        paths: tuple[Path, ...],
        called: frozenset[Function],
        visible: frozenset[Statement],
    ) -> Iterator[Path]:
        """Go on from these paths, nearest first, and stop at what would be seen."""
        waiting = [one for path in paths for one in self._flow.following(path, called)]
        waiting = waiting if paths else [()]
        seen: set[Path] = set()
        for path in waiting:
            if path in seen or len(seen) >= _MOST_PATHS:
                continue
            seen.add(path)
            if not path:
                waiting += self._flow.start(function)
            else:
                yield path
                # To come back from a call is not to begin the calling statement again.
                is_running = any(one[: len(path)] == path != one for one in paths)
                if is_running or end_of(path) not in visible:
                    waiting += self._flow.following(path, called)
