"""What a source file and a contract declare. `distil.py` writes the stored form."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from pyvm.contracts.source.solidity.maps import Span, Text
from pyvm.contracts.source.types import Member, Type, read_members, read_types

T = TypeVar("T")

_OLD = re.compile(rb"pragma solidity\s*[=^~]?\s*0\.4\.")
_ARM = re.compile(rb"//[^\n]*|/\*.*?\*/|\b(else|catch|case|default)\b", re.DOTALL)


class Variable(NamedTuple):
    name: str
    type: Type
    location: str  # "memory", "storage" or "calldata", of a reference type
    is_assigned: bool
    declared: int = 0  # of a local: the offset from which it can be used
    block_start: int = 0
    block_end: int = 0

    @property
    def size(self) -> int:
        return self.type.stack_size(self.location)


@dataclass(eq=False, repr=False)
class Function:
    name: str
    owner: str | None  # the contract or library that declares it
    kind: str  # function, modifier, constructor, fallback, receive, getter or assembly
    span: Span
    is_payable: bool = False
    modifiers: list[str] = field(default_factory=list)
    parameters: list[Variable] = field(default_factory=list)
    returns: list[Variable] = field(default_factory=list)
    locals: list[Variable] = field(default_factory=list)
    statements: list["Statement"] = field(default_factory=list)  # in the order of their heads
    enclosing: "Function | None" = None  # of one in inline assembly
    # Before solc 0.5, all its locals are set aside as it begins, by code with their ranges.
    hoisted: frozenset[Span] = frozenset()
    is_in_library: bool = False

    @property
    def is_hoisted(self) -> bool:
        return bool(self.hoisted)

    @property
    def own(self) -> list[Variable]:
        """Its parameters and return variables, as they lie on the stack."""
        return self.parameters + self.returns


@dataclass(eq=False, repr=False)
class Statement:
    kind: str  # mostly "": see `distil_statements.py`
    span: Span
    head: Span  # without the statements that it holds
    calls: frozenset[str]  # "*" for a function that is held in a variable
    failures: frozenset[str]
    function: Function | None  # none for a state variable's initial value
    parent: "Statement | None" = None
    loop: "Statement | None" = None  # the outermost one that repeats it
    is_assembly: bool = False
    arm: int = 0  # of its parent, if that is a branch: each `else`, `catch` or `case` begins one

    @property
    def is_in_assembly(self) -> bool:
        """Whether it is a block of assembly, or lies in one."""
        return self.is_assembly or self.kind == "assembly"

    def arms(self) -> "dict[Statement, int]":
        """Give each branch that it lies in, with the arm."""
        inner = self.parent.arms() if self.parent else {}
        return (
            inner | {self.parent: self.arm}
            if self.parent and self.parent.kind == "branch"
            else inner
        )


class Constant(NamedTuple):
    name: str
    owner: str | None
    type: Type
    data: bytes | None  # of a string or of `bytes`, or else its word; none if it is not worked out


class Ranges(Generic[T]):
    """Ranges that lie side by side or within each other, each with a value."""

    def __init__(self, items: Iterable[tuple[Span, T]]) -> None:
        self._items = sorted(items, key=lambda item: (item[0].start, -item[0].end))
        self._starts = [span.start for span, _ in self._items]
        self._parents: list[int] = []
        for index, (span, _) in enumerate(self._items):
            self._parents.append(self._outwards(index - 1, span))

    def around(self, span: Span) -> T | None:
        """The innermost."""
        index = self._outwards(bisect_right(self._starts, span.start) - 1, span)
        return self._items[index][1] if index >= 0 else None

    def nested(self) -> Iterable[tuple[T, T]]:
        """Yield each item that lies within another, and that other; outermost first."""
        for (_, value), parent in zip(self._items, self._parents, strict=True):
            if parent >= 0:
                yield value, self._items[parent][1]

    def _outwards(self, index: int, span: Span) -> int:
        while index >= 0 and self._items[index][0].end < span.end:
            index = self._parents[index]
        return index


class FileSymbols:
    def __init__(self, stored: Mapping[str, Any], text: Text) -> None:
        self.text = text
        self.contracts = {str(name): text.span(*at) for name, *at in stored["contracts"]}
        types = read_types(stored["types"])
        self.functions = [_function(one, types, text) for one in stored["functions"]]
        # Symbols from before constants were kept take solc 0.4's stack for that of later ones.
        self.misplaces_variables = "constants" not in stored and bool(_OLD.search(text.bytes))
        self.constants = [
            Constant(str(name), owner, types[key], None if data is None else bytes.fromhex(data))
            for name, owner, key, data, _ in stored.get("constants", ())
        ]
        for function in self.functions:
            owner = self.contracts.get(function.owner or "")
            function.is_in_library = bool(owner and text.bytes.startswith(b"library", owner.start))
        self.initialisers = _statements(stored["initialisers"], None, text)
        self.statements = self.initialisers + [s for f in self.functions for s in f.statements]
        self._functions = Ranges((one.span, one) for one in self.functions)
        self._statements = Ranges((one.span, one) for one in self.statements)
        for function, enclosing in self._functions.nested():
            function.enclosing = enclosing.enclosing or enclosing
        latest: dict[Statement, Statement] = {}  # within each branch
        for statement, parent in self._statements.nested():
            statement.is_assembly = parent.is_in_assembly
            if parent.function is statement.function:
                statement.parent, statement.loop = parent, parent.loop or statement.loop
            if parent.kind == "branch":
                before = latest.get(parent)
                gap = text.bytes[
                    (before.span if before else parent.head).end : statement.span.start
                ]
                statement.arm = (before.arm if before else 0) + sum(map(bool, _ARM.findall(gap)))
                latest[parent] = statement

    def function_at(self, span: Span) -> Function | None:
        return self._functions.around(span)

    def statement_at(self, span: Span) -> Statement | None:
        return self._statements.around(span)

    def standing_for(self, line: int) -> list[Statement | Function]:
        """The functions or else the statements that start on a line. Failing those, the statement
        that spans it, or the next in its function."""
        last_line = self.text.last_line
        if heads := [one for one in self.functions if one.span.line == line]:
            return [*heads]
        running = [one for one in self.statements if one.kind not in ("placeholder", "assembly")]
        found: list[Statement | Function] = [one for one in running if one.head.line == line]
        found = found or [one for one in running if one.head.line < line <= last_line(one.head)]
        for function in self.functions:
            if not found and function.span.line <= line <= last_line(function.span):
                later = [
                    one for one in function.statements if one in running and one.head.line > line
                ]
                found = [*later[:1]]
        return found


class Immutable(NamedTuple):
    name: str
    type: Type
    offset: int | None  # in the deployed code; none if the compiler did not say, or none reads it


class ContractSymbols:
    def __init__(self, stored: Mapping[str, Any]) -> None:
        self.name, self.start = str(stored["name"]), int(stored["start"])
        self.is_library = stored["kind"] == "library"
        self.build = str(stored["build"])  # plain, optimised, [unoptimised] via IR or unknown
        self.has_optimised_assembly = bool(stored.get("optimised assembly"))  # even if plain
        self.bases = [str(name) for name in stored["bases"]]  # itself first
        # By selector in hex, or "constructor", "fallback" or "receive": its owner and its start.
        self.entries = {
            str(k): (str(owner), int(at)) for k, (owner, at) in stored["entries"].items()
        }
        types = read_types(stored["types"])
        self.storage: list[Member] = read_members(stored["storage"], types)
        self.transient: list[Member] = read_members(stored["transient"], types)
        self.immutables = [
            Immutable(str(name), types[key], None if offset is None else int(offset))
            for name, key, offset in stored["immutables"]
        ]
        # Via IR, a pointer to an internal function is a number.
        self.pointers = {int(k): str(name) for k, name in stored.get("pointers", {}).items()}
        self.creation_links, self.runtime_links = ([*map(int, one)] for one in stored["links"])


def _function(stored: Mapping[str, Any], types: Mapping[str, Type], text: Text) -> Function:
    def variables(key: str) -> list[Variable]:
        return [
            Variable(str(name), types[type_], str(location), bool(assigned), *map(int, scope))
            for name, type_, location, assigned, *scope in stored.get(key, ())
        ]

    function = Function(
        str(stored["name"]),
        str(stored["of"]) if stored["of"] else None,
        str(stored["kind"]),
        text.span(*stored["at"]),
        bool(stored.get("payable")),
        [str(name) for name in stored.get("modifiers", ())],
        variables("parameters"),
        variables("returns"),
        variables("locals"),
        hoisted=frozenset(text.span(*at) for at in stored.get("hoisted", ())),
    )
    function.statements = _statements(stored.get("statements", ()), function, text)
    return function


def _statements(stored: Any, function: Function | None, text: Text) -> list[Statement]:
    statements = []
    for kind, start, end, head_start, head_end, calls, failures in stored:
        span, head = text.span(start, end), text.span(head_start, head_end)
        one = Statement(str(kind), span, head, frozenset(calls), frozenset(failures), function)
        one.loop = one if kind == "loop" else None
        statements.append(one)
    return sorted(statements, key=lambda one: one.head.start)
