"""Which statement may come after which, by the source alone, and into the functions called."""

import re
from collections import defaultdict
from collections.abc import Iterator, Set
from functools import lru_cache

from pyvm.contracts.source.solidity.code import SourceCode
from pyvm.contracts.source.solidity.symbols import Function, Statement

# A function, with the statement that it is at or else the index of the modifier that it is in.
Level = tuple[Function | None, Statement | int]
# Where a run is: a function, then each that may have been inlined in it. Empty before its start,
# and between the parts of a construction, which are taken to come in any order.
Path = tuple[Level, ...]

_DEEPEST = 8
_IN_BASE = -1  # in a modifier's place: a base's constructor is running
_NAME = re.compile(rb"[\w$]+")
_KEYWORD = re.compile(rb"(if|return|revert|break|leave)\b")


class SourceFlow:
    """Where it cannot tell, it allows more ways rather than fewer."""

    def __init__(self, code: SourceCode) -> None:
        self._code = code
        self._children = lru_cache(None)(_children)
        self.parts = lru_cache(None)(self._parts)

    def start(self, function: Function | None) -> Iterator[Path]:
        """Give a function's first statements. A constructor, if there is any, has its bases'."""
        if function:
            yield from self._stage((), function, 0)
        initialisers, bases = self._construction(function)
        yield from (((function, one),) for one in initialisers)
        for base in bases:
            yield from self._stage(((function, _IN_BASE),), base, 0)

    def _parts(
        self, function: Function | None, is_outermost: bool
    ) -> list[tuple[Statement | int, list[Function]]]:
        """List all that a function may be at, each with what it calls, in no order of running."""
        initialisers, bases = self._construction(function) if is_outermost else ([], [])
        parts: list[tuple[Statement | int, list[Function]]] = [(_IN_BASE, bases)]
        for index in range(len(function.modifiers) if function else 0):
            if function and (modifier := self._modifier(function, index)):
                parts.append((index, [modifier]))
        for one in initialisers + (function.statements if function else []):
            parts.append((one, [f for name in sorted(one.calls) for f in self._callable(name)]))
        return parts

    def reverts_of(self, branch: Statement) -> list[Statement]:
        """Give its arms that begin by reverting."""
        inner = self._children(branch.function)[branch] if branch.function else []
        return [one for one in _first_of_each_arm(inner) if self._keyword(one) == b"revert"]

    def _construction(self, function: Function | None) -> tuple[list[Statement], list[Function]]:
        """Give the initial values and the bases' constructors that run with a function."""
        code = self._code
        if not (code.is_creation and code.contract) or (
            function and function.kind != "constructor"
        ):
            return [], []
        bases = code.contract.bases
        initialisers: list[Statement] = []
        for file in code.files.values():
            spans = [span for name, span in file.contracts.items() if name in bases]
            initialisers += (
                one for one in file.initialisers if any(span.holds(one.span) for span in spans)
            )
        return initialisers, [one for one in code.named("constructor") if one.owner in bases[1:]]

    def following(self, path: Path, not_inlined: Set[Function]) -> Iterator[Path]:
        outer, (function, statement) = path[:-1], path[-1]
        assert isinstance(statement, Statement)
        running = {one for one, _ in path}
        for name in sorted(statement.calls) if len(path) < _DEEPEST else ():
            for callee in self._callable(name):
                if callee not in not_inlined and callee not in running:
                    yield from self._stage(path, callee, 0)
        if function is None or statement.function is None or statement.kind == "base arguments":
            yield ()
            return
        if statement.kind.endswith("arguments"):
            for index, arguments in self._arguments(function).items():
                if arguments is statement:
                    yield from self._stage(outer, function, index, has_arguments=True)
            return
        inner = self._children(function)[statement]
        # A loop's first may be what comes before its condition.
        firsts = inner[:2] if statement.kind == "loop" else _first_of_each_arm(inner)
        for first in firsts:
            yield from self._arrive(outer, function, first)
        match self._keyword(statement):
            case b"return" | b"leave":
                yield from self._leave(outer, function)
            case b"break":
                loop = statement
                while loop.kind != "loop" and loop.parent:
                    loop = loop.parent
                yield from self._after(outer, function, loop)
            case b"revert":
                pass
            case keyword if keyword != b"if" or len(firsts) < 2:
                yield from self._after(outer, function, statement)

    def _keyword(self, statement: Statement) -> bytes | None:
        text, span = self._code.files[statement.span.file].text, statement.span
        found = _KEYWORD.match(text.bytes, span.start)
        return found[1] if found else None

    def _callable(self, name: str) -> Iterator[Function]:
        bases = self._code.contract.bases if self._code.contract else []
        named = self._code.named(name)
        return (one for one in named if one.is_in_library or one.owner in (None, *bases))

    def _arguments(self, function: Function) -> dict[int, Statement]:
        """Give the statements that work out its modifiers' arguments, by the modifier's index."""
        found: dict[int, Statement] = {}
        for one in function.statements:
            if one.kind in ("first arguments", "modifier arguments"):
                text = self._code.files[one.span.file].text.bytes[one.span.start : one.span.end]
                name = _NAME.findall(text.partition(b"(")[0])[-1:]
                fitting = (
                    i for i, each in enumerate(function.modifiers) if [each.encode()] == name
                )
                found[next((index for index in fitting if index not in found), 0)] = one
        return found

    def _stage(
        self, outer: Path, function: Function, index: int, has_arguments: bool = False
    ) -> Iterator[Path]:
        """Enter the function's modifier with this index or, after the last, its body."""
        if index == 0 and not has_arguments:
            for_bases = (one for one in function.statements if one.kind == "base arguments")
            yield from ((*outer, (function, one)) for one in for_bases)
        if index >= len(function.modifiers):
            yield from self._body(outer, function)
        elif not has_arguments and (arguments := self._arguments(function).get(index)):
            yield (*outer, (function, arguments))
        elif modifier := self._modifier(function, index):
            yield from self._body((*outer, (function, index)), modifier)
        else:
            yield from self._stage(outer, function, index + 1)

    def _modifier(self, function: Function, index: int) -> Function | None:
        named = self._callable(function.modifiers[index])
        return next((one for one in named if one.kind == "modifier"), None)

    def _body(self, outer: Path, function: Function) -> Iterator[Path]:
        statements = self._children(function)[None]
        if statements:
            return self._arrive(outer, function, statements[0])
        return self._leave(outer, function)

    def _arrive(self, outer: Path, function: Function, statement: Statement) -> Iterator[Path]:
        if statement.kind == "placeholder" and (modified := _modified(outer)):
            yield from self._stage(outer[:-1], modified[0], modified[1] + 1)
        else:
            yield (*outer, (function, statement))

    def _after(self, outer: Path, function: Function, statement: Statement) -> Iterator[Path]:
        parent = statement.parent
        siblings = self._children(function)[parent]
        later = siblings[siblings.index(statement) + 1 :][:1]
        if later and later[0].arm == statement.arm:
            yield from self._arrive(outer, function, later[0])
        elif parent is None:
            yield from self._leave(outer, function)
        elif parent.kind != "loop":
            yield from self._after(outer, function, parent)
        if parent and parent.kind == "loop":
            yield (*outer, (function, parent))

    def _leave(self, outer: Path, function: Function) -> Iterator[Path]:
        """Go back to after the `_` of the modifier around it, or else to the calling statement."""
        around = len(function.modifiers)
        if modified := _modified(outer):
            outer, (function, around) = outer[:-1], modified
        for index in reversed(range(around)):
            if modifier := self._modifier(function, index):
                for one in modifier.statements:
                    if one.kind == "placeholder":
                        yield from self._after((*outer, (function, index)), modifier, one)
                return
        if outer:
            yield () if outer[-1][1] == _IN_BASE else outer


def end_of(path: Path) -> Statement:
    statement = path[-1][1]
    assert isinstance(statement, Statement)
    return statement


def _first_of_each_arm(statements: list[Statement]) -> list[Statement]:
    return [*{one.arm: one for one in reversed(statements)}.values()]


def _modified(outer: Path) -> tuple[Function, int] | None:
    """Give the function whose modifier is running, and which of them that is."""
    function, at = outer[-1] if outer else (None, _IN_BASE)
    return (function, at) if function and isinstance(at, int) and at != _IN_BASE else None


def _children(function: Function) -> dict[Statement | None, list[Statement]]:
    children: dict[Statement | None, list[Statement]] = defaultdict(list)
    for statement in sorted(function.statements, key=lambda one: one.span.start):
        if not statement.kind.endswith("arguments"):
            children[statement.parent].append(statement)
    return children
