"""solc's source maps, and the texts that they point into."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Literal, NamedTuple

from pyvm.evm.bytecode import Bytecode

# "whole" is a contract or a Yul object; "block" is any other range that ends in a brace.
Extent = Literal["whole", "function", "block", "statement"]

_WHOLE = re.compile(rb"(?:abstract|contract|library|object)\s")
_FUNCTION = re.compile(rb"(?:function|constructor|fallback|receive)\b")
_NUMBER = re.compile(r"-?[0-9]{1,9}")


class Entry(NamedTuple):
    file: int
    start: int
    end: int
    nesting: int  # 1 for a jump into a function, -1 for a jump out of one


class Text:
    """solc counts bytes of UTF-8, and people count characters."""

    def __init__(self, text: str) -> None:
        self._bytes = text.encode(errors="replace")
        self._line_starts = [0, *(match.end() for match in re.finditer(b"\n", self._bytes))]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def locate(self, offset: int) -> tuple[int, int]:
        line = self.line_at(offset)
        before = self._bytes[self._line_starts[line - 1] : offset]
        return line, len(before.decode(errors="ignore")) + 1

    def extent(self, start: int, end: int) -> Extent:
        if self._bytes[end - 1 : end] != b"}":
            return "statement"
        if _WHOLE.match(self._bytes, start):
            return "whole"
        if self.line_at(start) == self.line_at(end):
            return "statement"
        return "function" if _FUNCTION.match(self._bytes, start) else "block"


def entries_by_pc(code: Bytecode, source_map: str) -> dict[int, Entry]:
    return dict(zip(_pcs(code), _entries(source_map), strict=False))


def _pcs(code: Bytecode) -> Iterator[int]:
    pc = 0
    while pc < len(code.raw):
        yield pc
        opcode = code.opcode_at(pc)
        pc += 1 + (opcode.immediate if opcode else 0)


def _entries(source_map: str) -> Iterator[Entry]:
    """solc writes start:length:file:jump for each instruction, leaving out what has not changed."""
    numbers, nesting = [-1, -1, -1], 0
    for entry in source_map.split(";"):
        fields = entry.split(":")
        for index, field in enumerate(fields[:3]):
            if _NUMBER.fullmatch(field):
                numbers[index] = int(field)
        if fields[3:] and fields[3]:
            nesting = {"i": 1, "o": -1}.get(fields[3], 0)
        start, length, file = numbers
        yield Entry(file if start >= 0 else -1, start, start + max(length, 0), nesting)
