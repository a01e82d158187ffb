"""The functions that are running, and the ways to change them. The tracker decides when."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile
from operator import eq
from typing import NamedTuple

from pyvm.contracts.source.solidity.calls.evidence import Evidence
from pyvm.contracts.source.solidity.calls.inlining import Link
from pyvm.contracts.source.solidity.calls.points import Check, Point
from pyvm.contracts.source.solidity.calls.source_flow import Path
from pyvm.contracts.source.solidity.calls.stack_layout import Layout, located
from pyvm.contracts.source.solidity.code import SourceCode
from pyvm.contracts.source.solidity.maps import Span
from pyvm.contracts.source.solidity.symbols import Function, Statement
from pyvm.contracts.source.tracker import Activation, Tracker, Visit

# What Hardhat, forge-std and DSTest declare for printing and for testing.
_TEST_LIBRARIES = re.compile(
    r"console2?|safeconsole|DSTest|std(?:Json|Math|Storage(?:Safe)?|Toml)"
    r"|Std(?:Assertions|Chains|Cheats(?:Safe)?|Invariant|Style|Utils)"
)


_Level = tuple[Function | None, Statement | None]


class Call(NamedTuple):
    """Of a function or a modifier. It is the `detail` of an activation."""

    function: Function | None
    contract: str | None
    name: str | None
    statement: Statement | None = None  # none at its head and at its end
    site: Span | None = None  # none at its head
    is_entered: bool = False
    has_begun: bool = False  # one of its statements, or of its modifiers', has run
    is_finished: bool = False  # it only tidies its stack
    has_arguments: bool = False  # they were on top of the stack, in order, when it was entered
    furthest: int = -1  # the start of its latest statement
    layout: Layout = Layout()
    candidates: tuple[Span, ...] = ()
    is_guess: bool = False

    @property
    def is_modifier(self) -> bool:
        return self.function is not None and self.function.kind == "modifier"

    @property
    def is_stepped_over(self) -> bool:
        return bool(self.function and _TEST_LIBRARIES.fullmatch(self.function.owner or ""))


class Jump(NamedTuple):
    """Into a function of the compiler's, which has yet to return."""

    origin: tuple[Call, ...]
    is_helper: bool  # it serves a statement, and runs none
    is_sure: bool  # that statement is known
    check: Check | None = None  # what is still to blame once it has returned


class Stack(NamedTuple):
    """A tracker's state: the last function that was jumped to, and what is inlined in it."""

    calls: tuple[Call, ...]
    is_root: bool = False  # it was entered by a message
    height: int = 0  # of the EVM's stack above its first parameter; kept only if unoptimised
    jumps: tuple[Jump, ...] = ()
    jumping: Point | None = None  # the last step, until it is seen where that leads
    evidence: Evidence = Evidence()
    check: Check | None = None  # what is to blame, if it fails with no further branch
    is_certain: bool = False  # the calls and their candidates are all the places where it may be
    runs_as: Function | None = None  # whose code the first call runs, if that is its twin's
    is_guess: bool = False  # the first call may be of a twin


class CallStack(Tracker):
    """A call is named by its index in `running`. To be at one is to have left those after it."""

    def __init__(self, code: SourceCode, stack: Stack) -> None:
        super().__init__(stack)
        self.code = code
        self.running, self.jumps = list(stack.calls), list(stack.jumps)
        self.is_root, self.height, self.jumping = stack.is_root, stack.height, stack.jumping
        self.evidence, self.check, self.is_certain = stack.evidence, stack.check, stack.is_certain
        self._runs_as, self._is_guess = stack.runs_as, stack.is_guess
        self.offset = 0  # of the step that is being followed

    @property
    def calls(self) -> tuple[Activation, ...]:
        return tuple(map(self._activation, self.running))

    @property
    def top(self) -> int:
        return len(self.running) - 1

    def innermost_first(self) -> list[tuple[int, Call]]:
        return list(enumerate(self.running))[::-1]

    def save(self) -> None:
        calls, jumps = tuple(self.running), tuple(self.jumps)
        known = self.evidence, self.check, self.is_certain, self._runs_as, self._is_guess
        self.state = Stack(calls, self.is_root, self.height, jumps, self.jumping, *known)

    def note(
        self,
        index: int,
        statement: Statement | None,
        site: Span | None,
        *,
        ahead: int = 0,
        begins: bool = False,
        repeats_line: bool = False,
        returns: bool = False,
        is_finished: bool = False,
    ) -> None:
        """Be at this site, from this step on or from one `ahead`."""
        call, returns = self.running[index], returns and not self.running[-1].is_stepped_over
        if statement is not call.statement:
            call = call._replace(candidates=(), is_guess=False)
        self.running[index:] = [
            call._replace(statement=statement, site=site, is_entered=True, is_finished=is_finished)
        ]
        enters, self.is_certain = not call.is_entered, False
        self.visits.append(
            Visit(self.offset + ahead, self.calls, begins, repeats_line, enters, returns)
        )

    def call(self, index: int, chain: list[Link]) -> int:
        """Make a chain of calls from this one, and give the last."""
        for statement, function in chain:
            if statement and self.running[index].statement is not statement:
                first = len(self.visits)
                self.begin(index, statement)
                self.mark_guess(not self.code.contract, first)
            caller = self.running[index]
            if statement is None:
                caller = caller._replace(statement=None, site=None, is_finished=False)
            if function.kind == "modifier":
                caller = caller._replace(has_begun=True)
            is_own = function.owner and not function.is_in_library
            contract = self.code.name if is_own else function.owner
            self.running[index:] = [caller, Call(function, contract, name_of(function))]
            index += 1
        return index

    def begin(self, index: int, statement: Statement) -> None:
        """Begin a statement, unless optimised code only comes back to one that it interleaves."""
        call, start = self.running[index], statement.head.start
        previous = call.statement if index == self.top else None
        goes_round = previous and previous.loop and previous.loop is statement.loop
        if statement.function and start <= call.furthest and not (self.code.is_plain or goes_round):
            return self.note(index, statement, statement.head)
        self.statements += 1
        if statement.function:
            self.running[index] = call._replace(furthest=start, has_begun=True)
        if self.code.is_plain:
            self._locate(index, statement)
        is_same_line = previous is not None and previous.head.line == statement.head.line
        repeats = is_same_line and previous is not None and previous.head.start < start
        return self.note(index, statement, statement.head, begins=True, repeats_line=repeats)

    def is_at(self, path: Path) -> bool:
        return _levels(path) == [(one.function, one.statement) for one in self.running]

    def go_to(self, paths: Sequence[Path], site: Span | None) -> None:
        """Go to the end of one of the paths, and name the others as candidates."""
        first = len(self.visits)
        self._go_to_nearest(paths, site)
        self._name_candidates(paths, first)

    def _go_to_nearest(self, paths: Sequence[Path], site: Span | None = None) -> None:
        """Go to the end of whichever of these leaves the fewest of the running calls."""
        here = [(one.function, one.statement) for one in self.running]

        def shared(levels: list[_Level]) -> int:
            return sum(1 for _ in takewhile(bool, map(eq, levels, here)))

        levels = max(map(_levels, paths), key=shared)
        index, statement = shared(levels), levels[-1][1]
        assert statement is not None
        if index == len(levels):  # it has come back from a function
            return self.note(index - 1, statement, site or statement.head, returns=True)
        index -= index == len(here) or here[index][0] is not levels[index][0]
        chain = [(at, callee) for (_, at), (callee, _) in pairwise(levels[index:]) if callee]
        return self.begin(self.call(index, chain), statement)

    def settle(self, paths: Sequence[Path]) -> None:
        """Be at the end of one of these paths, and name the others' statements as candidates."""
        if not paths:
            return
        if not any(map(self.is_at, paths)):
            # The innermost statement is better known than the calls that led to it.
            self._go_to_nearest(
                [one for one in paths if one[-1][1] is self.running[-1].statement] or paths[:1]
            )
        before = self.running.copy()
        self._name_candidates(paths, sum(one.offset < self.offset for one in self.visits))
        if self.running != before:
            self.note(self.top, self.running[-1].statement, self.running[-1].site)

    def confirm(self, paths: Sequence[Path]) -> None:
        """Settle on all the paths that there can be, if they are known."""
        if paths:
            self.settle(paths)
            self.is_certain = True
            self.visits.append(Visit(self.offset, self.calls))

    def _name_candidates(self, paths: Sequence[Path], first_visit: int) -> None:
        """Note where else each call may be, also in the visits that have led here."""
        plain = [*map(_levels, paths)]
        for index, call in enumerate(self.running):
            others = (_counterpart(one, index, call, index == self.top) for one in plain)
            self.running[index] = call._replace(
                candidates=tuple(filter(None, dict.fromkeys(others)))
            )
        self._pass_doubt_back(first_visit)

    def mark_guess(self, is_guess: bool, first_visit: int) -> None:
        """Note whether the innermost call's statement is a guess, in these visits too."""
        call = self.running[-1]
        if call.is_guess != is_guess:
            self.running[-1] = call._replace(is_guess=is_guess)
            self._pass_doubt_back(first_visit)
            self.note(self.top, call.statement, call.site)

    def _pass_doubt_back(self, first_visit: int) -> None:
        for at, visit in enumerate(self.visits[first_visit:], first_visit):
            calls = list(visit.calls)
            for index, (then, now) in enumerate(zip(visit.calls, self.running, strict=False)):
                if then.detail.statement is now.statement:
                    call = then.detail._replace(candidates=now.candidates, is_guess=now.is_guess)
                    calls[index] = self._activation(call)
            self.visits[at] = visit._replace(calls=tuple(calls))

    def _locate(self, index: int, statement: Statement) -> None:
        call = self.running[index]
        if call.function is None or statement.function is not call.function:
            return
        layout = located(call.layout, call.function, statement, self.height)
        self.running[index] = call._replace(layout=layout)
        # A constructor is not jumped to, but its parameters lie just below its first modifier's.
        owner = self.running[index - 1]
        names = owner.function.modifiers if index and owner.function else []
        if owner.function and names[:1] == [call.name] and call.name not in names[1:]:
            self.running[index - 1] = owner._replace(
                layout=owner.layout.below(owner.function, layout)
            )

    def _activation(self, call: Call) -> Activation:
        code, function = self.code, call.function
        site = call.site or (function.span if function else code.span)
        is_unproven = code.has_loose_ranges and call.statement is not None and not self.is_certain
        return Activation(
            call.contract,
            call.name,
            code.place(site),
            code.place(function.span) if function else None,
            call.statement is not None,
            call.is_modifier,
            call.is_stepped_over,
            tuple(map(code.place, call.candidates)),
            code.is_guesswork or call.is_guess or is_unproven or self._is_guess,
            call,
        )


def _levels(path: Path) -> list[_Level]:
    return [(function, at if isinstance(at, Statement) else None) for function, at in path]


def _counterpart(levels: list[_Level], index: int, call: Call, is_last: bool) -> Span | None:
    """Give what another path has in a call's place, if that differs."""
    function, own = levels[-1 if is_last else min(index, len(levels) - 1)]
    if not own and call.statement:  # it is in one of the function's modifiers
        own = next(at for _, at in levels[index:] if at)
    if own:
        return None if own is call.statement else own.head
    return function.span if function and function is not call.function else None


def name_of(function: Function) -> str:
    """Name a function as Hardhat does."""
    function = function.enclosing or function
    if function.kind in ("fallback", "receive"):
        return f"<{function.kind}>"
    return "constructor" if function.kind == "constructor" else function.name
