"""Mnemonics to bytes.

The first pass emits every instruction, but leaves a gap for each push of a label. The second
finds how wide those pushes have to be, and fills the gaps.
"""

import re
from array import array
from bisect import bisect_left
from dataclasses import dataclass
from itertools import accumulate

from pyvm import limits
from pyvm.assembly.names import BYTE_OF, JUMPDEST, JUMPS, PUSH0, no_such_instruction, push_width
from pyvm.assembly.text import TextError, check_code_size, counted, shown, without_comments
from pyvm.errors import LimitError
from pyvm.forks import Fork
from pyvm.opcodes import OPCODES, opcodes_for
from pyvm.words import MASK, SIGN_BIT

Token = re.Match[str]

_TOKEN = re.compile(r"[^\s,:]+:?|:")
_LABEL = re.compile(r"@?([^\W\d][\w.]*)")
_NUMBER = re.compile(r"(-?)(?:0[xX]([0-9a-fA-F][0-9a-fA-F_]*)|([0-9][0-9_]*))")
_BARE_BYTE = re.compile(r"0[xX][0-9a-fA-F]{1,2}")
_HEX_DIGITS = re.compile(r"[0-9a-fA-F]+")
_BYTES = re.compile(r"0[xX][0-9a-fA-F]*")
_WIDENING_ROUNDS = 8


@dataclass(frozen=True)
class Assembled:
    """The code, and for each statement its pc and where its text starts and ends."""

    code: bytes
    pcs: "array[int]"
    starts: "array[int]"
    ends: "array[int]"
    notes: tuple[str, ...]


@dataclass(slots=True)
class _Gap:
    statement: int
    label: str
    offset: int  # of the label's name in the text
    width: int
    automatic: bool


def assemble(text: str, fork: Fork) -> bytes:
    try:
        return Assembler(fork).assemble(without_comments(text)).code
    except TextError as error:
        raise error.placed(text) from None


class Assembler:
    """Assembles one text that has no comments. With `hex_operands`, `PUSH1 80` pushes 0x80."""

    def __init__(self, fork: Fork, *, hex_operands: bool = False) -> None:
        self._has_push0 = opcodes_for(fork)[PUSH0] is not None
        self._hex_operands = hex_operands
        self._code = bytearray()
        self._pcs, self._starts, self._ends = array("i"), array("i"), array("i")
        self._labels: dict[str, int] = {}  # the number of the statement that each stands before
        self._gaps: list[_Gap] = []
        self._notes: dict[str, str] = {}  # one of each kind

    def assemble(self, text: str) -> Assembled:
        tokens = _TOKEN.finditer(text)
        in_bytes = False
        for token in tokens:
            word = token[0].upper()
            byte = BYTE_OF.get(word)
            if in_bytes and word.startswith("0X"):
                self._emit(_raw_bytes(token), token, token)
                continue
            in_bytes = False
            if word == "PUSH" or (byte is not None and push_width(byte)):
                self._push(token, byte and push_width(byte), next(tokens, None))
            elif byte is not None:
                self._emit(bytes((byte,)), token, token)
            elif word.endswith(":"):
                self._define(token)
            elif word in (".BYTES", ".BYTE"):
                operand = next(tokens, token)
                self._emit(_raw_bytes(operand), token, operand)
                in_bytes = True
            else:
                self._bare_byte(token)
        if self._gaps:
            self._fill_gaps()
        notes = tuple(self._notes.values())
        return Assembled(bytes(self._code), self._pcs, self._starts, self._ends, notes)

    def _emit(self, data: bytes, first: Token, last: Token) -> None:
        self._pcs.append(len(self._code))
        self._starts.append(first.start())
        self._ends.append(last.end())
        self._code += data
        check_code_size(len(self._code) + 2 * len(self._gaps))

    def _define(self, token: Token) -> None:
        name = _LABEL.fullmatch(token[0][:-1])
        if name is None:
            cause = f"{shown(token[0])} is not a label; a label is a name and a colon, as in loop:"
            raise TextError(cause, token.start())
        if name[1] in self._labels:
            raise TextError(f"the label {shown(name[1])} is defined twice", token.start())
        if len(self._labels) == limits.CODE_BYTES:
            raise LimitError(f"the code is past the limit of {limits.CODE_BYTES:,} labels")
        self._labels[name[1]] = len(self._pcs)

    def _push(self, token: Token, width: int | None, operand: Token | None) -> None:
        if operand is None or operand[0].endswith(":"):
            raise _no_operand(token[0].upper(), token.start())
        if width and self._hex_operands and _HEX_DIGITS.fullmatch(operand[0]):
            value = int(operand[0], 16)
        elif label := _LABEL.fullmatch(operand[0]):
            gap = _Gap(len(self._pcs), label[1], operand.start(), width or 1, automatic=not width)
            self._gaps.append(gap)
            self._emit(b"", token, operand)
            return
        else:
            value = self._number(operand, width or 32)
        width = width or _width_of(value) or (0 if self._has_push0 else 1)
        self._emit(_encode_push(value, width, operand[0], operand.start()), token, operand)

    def _number(self, operand: Token, width: int) -> int:
        word = operand[0]
        number = _NUMBER.fullmatch(word)
        if number is None:
            hint = f"; hex needs 0x, as in 0x{shown(word)}" if _HEX_DIGITS.fullmatch(word) else ""
            raise TextError(f"{shown(word)} is not a number{hint}", operand.start())
        negative, hexadecimal, decimal = number.groups()
        digits = (hexadecimal or decimal).replace("_", "").lstrip("0") or "0"
        if len(digits) > len(str(MASK)):
            raise _too_wide(word, width, operand.start())
        value = int(digits, 16 if hexadecimal else 10)
        if decimal and decimal[0] == "0" and value > 9:
            self._notes["decimal"] = f"{shown(word)} is read as decimal: hex needs 0x."
        if not negative or not value:
            return value
        if value > SIGN_BIT:
            raise _too_wide(word, 32, operand.start())
        if width < 32:
            # In fewer bytes it would reach the stack as a positive number.
            cause = f"a negative number takes all 32 bytes; write PUSH {shown(word)}"
            raise TextError(cause, operand.start())
        return -value & MASK

    def _bare_byte(self, token: Token) -> None:
        """solc prints a byte that it has no name for as a bare number. Huff would push it."""
        if self._pcs and _BARE_BYTE.fullmatch(token[0]):
            opcode = OPCODES.get(byte := int(token[0], 16))
            if opcode is None or opcode.since != "frontier" or opcode.name == "INVALID":
                self._notes["bare"] = "A number with no PUSH before it is read as one raw byte."
                self._emit(bytes((byte,)), token, token)
                return
        word = shown(token[0])
        if _NUMBER.fullmatch(token[0]):
            cause = f"{word} is no instruction's operand; write PUSH {word}, or .bytes for raw hex"
            raise TextError(cause, token.start())
        raise TextError(no_such_instruction(token[0]), token.start())

    def _fill_gaps(self) -> None:
        for gap in self._gaps:
            if gap.label not in self._labels:
                raise _undefined(gap)
        self._pcs.append(len(self._code))  # a label may stand at the very end
        places = self._settle_widths()
        code, done = bytearray(), 0
        for gap in self._gaps:
            code += self._code[done : self._pcs[gap.statement]]
            place = places[gap.label]
            code += _encode_push(place, gap.width, f"{gap.label}, at {place},", gap.offset)
            done = self._pcs[gap.statement]
        code += self._code[done:]
        check_code_size(len(code))
        growth = bytearray(len(self._pcs))
        for gap in self._gaps:
            growth[gap.statement + 1] = 1 + gap.width
        self._pcs = array("i", map(sum, zip(self._pcs, accumulate(growth), strict=True)))
        self._code = code
        self._note_missing_jumpdests(places)
        self._pcs.pop()

    def _settle_widths(self) -> dict[str, int]:
        """Where each label lands. Widening one push moves labels, which can widen another."""
        statements = [gap.statement for gap in self._gaps]
        rounds = 0
        while True:
            growth = [0, *accumulate(1 + gap.width for gap in self._gaps)]
            places = {
                label: self._pcs[statement] + growth[bisect_left(statements, statement)]
                for label, statement in self._labels.items()
            }
            automatic = [gap for gap in self._gaps if gap.automatic]
            narrow = [gap for gap in automatic if _width_of(places[gap.label]) > gap.width]
            if not narrow:
                return places
            rounds += 1
            for gap in narrow:
                gap.width = _width_of(places[gap.label])
            if rounds == _WIDENING_ROUNDS:  # a long chain of them would take quadratic time
                widest = max(gap.width for gap in automatic)
                for gap in automatic:
                    gap.width = widest

    def _note_missing_jumpdests(self, places: dict[str, int]) -> None:
        code = self._code + b"\0"
        for gap in self._gaps:
            if code[self._pcs[gap.statement + 1]] in JUMPS and code[places[gap.label]] != JUMPDEST:
                self._notes["jumpdest"] = (
                    f"A jump to {shown(gap.label)} will fail: a label emits no byte, "
                    "so write JUMPDEST after it."
                )


def _width_of(value: int) -> int:
    return (value.bit_length() + 7) // 8


def _encode_push(value: int, width: int, text: str, offset: int) -> bytes:
    if _width_of(value) > min(width, 32):
        raise _too_wide(text, min(width, 32), offset)
    return bytes((PUSH0 + width,)) + value.to_bytes(width)


def _raw_bytes(token: Token) -> bytes:
    if len(token[0]) % 2 or not _BYTES.fullmatch(token[0]):
        raise TextError(".bytes needs whole bytes of hex, as in .bytes 0x00ff", token.start())
    return bytes.fromhex(token[0][2:])


def _too_wide(text: str, width: int, offset: int) -> TextError:
    room = "one byte" if width == 1 else counted(width, "byte")
    return TextError(f"{shown(text)} does not fit in {room}", offset)


def _no_operand(name: str, offset: int) -> TextError:
    return TextError(f"{name} needs an operand, as in {name} 0x01", offset)


def _undefined(gap: _Gap) -> TextError:
    name = shown(gap.label)
    if gap.label.upper() in BYTE_OF or gap.label.upper() == "PUSH":
        return TextError(f"the PUSH before {name} needs an operand", gap.offset)
    hint = f"hex needs 0x, as in 0x{name}" if _HEX_DIGITS.fullmatch(name) else f"write {name}:"
    return TextError(f"there is no label {name}; {hint}", gap.offset)
