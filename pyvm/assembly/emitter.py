"""Collecting an assembler's bytes.

A push of a label leaves a gap. At the end it is known how wide each has to be, and they are filled.
"""

import re
from array import array
from bisect import bisect_left
from dataclasses import dataclass
from itertools import accumulate
from operator import add

from pyvm import limits
from pyvm.assembly.names import BYTE_OF, JUMPDEST, JUMPS, PUSH0
from pyvm.assembly.text import TextError, check_code_size, counted, shown
from pyvm.errors import LimitError

_WIDENING_ROUNDS = 8


@dataclass(frozen=True)
class Assembled:
    """The code, and for each statement its pc and where its text starts and ends."""

    code: bytes
    pcs: "array[int]"
    starts: "array[int]"
    ends: "array[int]"
    notes: dict[str, str]  # one of each kind


@dataclass(slots=True)
class _Gap:
    statement: int
    label: str
    width: int
    automatic: bool


class Emitter:
    def __init__(self) -> None:
        self.notes: dict[str, str] = {}
        self._code = bytearray()
        self._pcs, self._starts, self._ends = array("i"), array("i"), array("i")
        self._labels: dict[str, int] = {}  # the number of the statement that each stands before
        self._gaps: list[_Gap] = []

    def emit(self, data: bytes, start: int, end: int) -> None:
        self._pcs.append(len(self._code))
        self._starts.append(start)
        self._ends.append(end)
        self._code += data
        check_code_size(len(self._code) + 2 * len(self._gaps))

    def define(self, label: str, offset: int) -> None:
        if label in self._labels:
            raise TextError(f"the label {shown(label)} is defined twice", offset)
        if len(self._labels) == limits.CODE_BYTES:
            raise LimitError(f"the code is past the limit of {limits.CODE_BYTES:,} labels")
        self._labels[label] = len(self._pcs)

    def push_label(self, label: str, width: int | None, start: int, end: int) -> None:
        self._gaps.append(_Gap(len(self._pcs), label, width or 1, automatic=not width))
        self.emit(b"", start, end)

    def finish(self) -> Assembled:
        if self._gaps:
            self._pcs.append(len(self._code))  # a label may stand at the very end
            places = self._settle_widths()
            self._fill_gaps(places)
            self._note_missing_jumpdests(places)
            self._pcs.pop()
        return Assembled(bytes(self._code), self._pcs, self._starts, self._ends, self.notes)

    def _offset(self, gap: _Gap) -> int:
        return self._ends[gap.statement] - len(gap.label)

    def _settle_widths(self) -> dict[str, int]:
        """Where each label lands. Widening one push moves labels, which can widen another."""
        for gap in self._gaps:
            if gap.label not in self._labels:
                raise TextError(_undefined(gap.label), self._offset(gap))
        statements = [gap.statement for gap in self._gaps]
        automatic = [gap for gap in self._gaps if gap.automatic]
        rounds = 0
        while True:
            growth = [0, *accumulate(1 + gap.width for gap in self._gaps)]
            places = {
                label: self._pcs[statement] + growth[bisect_left(statements, statement)]
                for label, statement in self._labels.items()
            }
            narrow = [gap for gap in automatic if width_of(places[gap.label]) > gap.width]
            if not narrow:
                return places
            for gap in narrow:
                gap.width = width_of(places[gap.label])
            rounds += 1
            if rounds >= _WIDENING_ROUNDS:  # a long chain of them would take quadratic time
                widest = max(gap.width for gap in automatic)
                for gap in automatic:
                    gap.width = widest

    def _fill_gaps(self, places: dict[str, int]) -> None:
        check_code_size(len(self._code) + sum(1 + gap.width for gap in self._gaps))
        code, done = bytearray(), 0
        growth = bytearray(len(self._pcs))
        for gap in self._gaps:
            pc, place = self._pcs[gap.statement], places[gap.label]
            code += self._code[done:pc]
            code += encode_push(place, gap.width, f"{gap.label}, at {place},", self._offset(gap))
            growth[gap.statement + 1] = 1 + gap.width
            done = pc
        self._code = code + self._code[done:]
        self._pcs = array("i", map(add, self._pcs, accumulate(growth)))

    def _note_missing_jumpdests(self, places: dict[str, int]) -> None:
        code = self._code + b"\0"
        for gap in self._gaps:
            if code[self._pcs[gap.statement + 1]] in JUMPS and code[places[gap.label]] != JUMPDEST:
                self.notes["jumpdest"] = (
                    f"A jump to {shown(gap.label)} will fail: a label emits no byte, "
                    "so write JUMPDEST after it."
                )
                return


def width_of(value: int) -> int:
    return (value.bit_length() + 7) // 8


def encode_push(value: int, width: int, text: str, offset: int) -> bytes:
    if width_of(value) > min(width, 32):
        raise too_wide(text, min(width, 32), offset)
    return bytes((PUSH0 + width,)) + value.to_bytes(width)


def too_wide(text: str, width: int, offset: int) -> TextError:
    room = "one byte" if width == 1 else counted(width, "byte")
    return TextError(f"{shown(text)} does not fit in {room}", offset)


def _undefined(label: str) -> str:
    name = shown(label)
    if label.upper() in BYTE_OF or label.upper() == "PUSH":
        return f"the PUSH before {name} needs an operand"
    if re.fullmatch(r"[0-9a-fA-F]+", label):
        return f"there is no label {name}; hex needs 0x, as in 0x{name}"
    return f"there is no label {name}; define it as {name}: before an instruction"
