"""Keeps evidence as optimised code runs, and settles by it on a line at each call and failure."""

from collections.abc import Callable

from pyvm.contracts.source.solidity.calls.blame import Fault, Revert, place_revert
from pyvm.contracts.source.solidity.calls.call_stack import CallStack, Stack
from pyvm.contracts.source.solidity.calls.certainty import Certainty
from pyvm.contracts.source.solidity.calls.evidence import Witness
from pyvm.contracts.source.solidity.calls.points import Check, Point, Points, has_effect
from pyvm.contracts.source.solidity.calls.source_flow import Path, end_of
from pyvm.contracts.source.solidity.code import SourceCode
from pyvm.contracts.source.solidity.symbols import Function, Statement

_JUMPI = 0x57


class Settling(CallStack):
    def __init__(self, code: SourceCode, points: Points, witness: Witness, stack: Stack) -> None:
        super().__init__(code, stack)
        if stack.runs_as and (twin := stack.calls[0].function):
            points = witness.twins.points_of(twin, stack.runs_as)
        self._points, self._witness = points, witness

    def blame(self, failure: Revert | Fault) -> None:
        self.offset = -1
        if isinstance(failure, Fault):
            self._settle_on(failure.pc)
            self.save()
            return
        running, paths = self.running.copy(), self._possible(failure.fits, failure.may_be_unwritten)
        place_revert(self, failure)
        if not paths and self._is_weighed and self.statements:  # a guess, which nothing bears out
            paths = self._witness.reachable(self.running[0].function, self.evidence, failure.fits)
        if paths and not any(map(self.is_at, paths)):  # the evidence rules that guess out
            self.running, self.visits, self.statements = running, [], 0
        self.settle(paths)
        if certainty := self._certainty:
            own = self._points.own.get(failure.pc)
            check = Check(own) if own and failure.fits(own) else self.check
            self._confirm(
                certainty.failing(self.running[0].function, failure.may_end, check), paths
            )
        self.save()

    @property
    def _is_weighed(self) -> bool:
        """Whether evidence is kept. Without symbols, the function may not be known."""
        code = self.code
        return bool(
            code.contract and not code.is_plain and (self.running[0].function or code.is_creation)
        )

    @property
    def _certainty(self) -> Certainty | None:
        return self._witness.certainty if self._is_weighed else None

    def _confirm(self, paths: list[Path], likely: list[Path]) -> None:
        self.confirm(sorted(paths, key=lambda one: one not in likely))

    def _settle_on(self, pc: int) -> None:
        """Go to the statement that an instruction belongs to."""
        self.settle(likely := self._owners(pc))
        self._confirm_own(pc, likely)

    def _confirm_own(self, pc: int, likely: list[Path]) -> None:
        certainty, own = self._certainty, self._points.own.get(pc)
        if certainty and own and has_effect(self.code, pc):
            name = self.code.bytecode.name_at(pc).lower()
            self._confirm(certainty.running(self.running[0].function, own, name), likely)

    def _settle_call(self, jump: Point, target: Function, meant: Function | None) -> bool:
        """Go to the statement that jumps, and say whether it may mean another function."""
        twins = self._witness.twins.of(target)
        names = {"*", target.name, *(one.name for one in twins)}

        def calls(statement: Statement) -> bool:
            return not statement.calls.isdisjoint(names)

        self.settle(paths := self._possible(calls, not self._is_sure(jump)))
        # Functions that differ can become equal, once the optimiser knows their arguments.
        if (
            self._is_weighed
            and jump.statement
            and jump.statement.calls
            and not calls(jump.statement)
        ):
            self.mark_guess(True, len(self.visits))
            return True
        if certainty := self._certainty:
            own = jump.statement if jump.is_own else None
            self._confirm(allowed := certainty.calling(self.running[0].function, calls, own), paths)
            paths = allowed or paths
        callers = [*map(end_of, paths)] or [*filter(None, [self.running[-1].statement])]
        called = {name for one in callers for name in one.calls}
        return bool(twins) and any(
            one is not meant and one.name in called for one in (target, *twins)
        )

    def _weigh(self, pc: int) -> None:
        helper = self.jumps[-1] if self.jumps and self.jumps[-1].is_helper else None
        statement, function = self._points.sure.get(pc), self.running[0].function
        if statement and not helper:
            self.evidence = self._witness.seeing(function, self.evidence, statement)
        elif self.code.bytecode.raw[pc] == _JUMPI and not (helper and helper.is_sure):
            self.evidence = self.evidence._replace(has_branched=True)
        if self._witness.certainty and not helper and self.code.bytecode.raw[pc] == _JUMPI:
            self.check = self._points.checks.get(pc)

    def _possible(self, fits: Callable[[Statement], bool], is_untraced: bool = False) -> list[Path]:
        if not self._is_weighed:
            return []
        return self._witness.possible(self.running[0].function, self.evidence, fits, is_untraced)

    def _owners(self, pc: int) -> list[Path]:
        """Give the paths to the statements that an instruction may belong to."""
        sure, name = self._points.sure.get(pc), self.code.bytecode.name_at(pc).lower()
        if sure and sure.kind != "assembly" and (paths := self._possible(lambda one: one is sure)):
            return paths
        # Via IR, all of a block of assembly may have the block's range.
        named = self._possible(lambda one: name in one.calls, is_untraced=True)
        return named or self._possible(lambda one: one.kind != "assembly", is_untraced=True)

    def _is_sure(self, jump: Point) -> bool:
        """Say whether a jump is known to be the statement's that was last seen."""
        if self.jumps and self.jumps[-1].is_helper:
            return self.jumps[-1].is_sure
        evidence = self.evidence
        return (
            bool(jump.statement)
            and evidence.statement is jump.statement
            and not evidence.has_branched
        )
