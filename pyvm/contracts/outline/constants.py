"""The constants in code that could be an event's topic, an error's selector or a piece of text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from pyvm.assembly.decoding import ENDS_FLOW, decode, name_of, sketch
from pyvm.assembly.layout import Region
from pyvm.evm.words import MASK

_PUSHED_TEXT = re.compile(rb"([ -~]{2,})\0*")
_TEXT_IN_DATA = re.compile(rb"[ -~]{8,}")
_SEARCHED_DATA = 8_192  # bytes of each data section, for topics
_SELECTOR_SHIFT = 224
_LEAST_HASH = 1 << 224  # one in four billion is less
_OF_INTEREST = {"PUSH4", "PUSH32", "JUMPDEST", *ENDS_FLOW}  # among those that take nothing


@dataclass
class Constants:
    """Each is kept with the first pc at which it stands."""

    words: dict[int, int] = field(default_factory=dict)  # as long as a hash
    logged: dict[int, int] = field(default_factory=dict)  # seen to be the first topic of a log
    selectors: dict[int, int] = field(default_factory=dict)  # four bytes, at either end of a word
    reverted: dict[int, int] = field(default_factory=dict)  # selectors stored just before a REVERT
    texts: dict[int, str] = field(default_factory=dict)  # by pc
    copies: dict[int, int] = field(default_factory=dict)  # the offset that a CODECOPY reads, by pc
    copy_edges: set[int] = field(default_factory=set)  # where copies of the code start and end
    instructions: set[str] = field(default_factory=set)


def find_constants(code: bytes, regions: Iterable[Region]) -> Constants:
    found = Constants()
    for region in regions:
        if region.kind == "code":
            _Scan(found).run(code, region.start, region.end)
        elif region.kind == "data":  # the optimiser moves constants here that are used often
            inside = (edge for edge in found.copy_edges if region.start < edge < region.end)
            for start, end in pairwise([region.start, *sorted(inside), region.end]):
                for text in _TEXT_IN_DATA.finditer(code, start, end):
                    found.texts[text.start()] = text[0].decode()
            for pc in range(region.start, min(region.end - 31, region.start + _SEARCHED_DATA)):
                found.words.setdefault(int.from_bytes(code[pc : pc + 32]), pc)
    return found


class _Scan:
    """Follows the stack within each block. Across blocks nothing is known."""

    def __init__(self, found: Constants) -> None:
        self._found = found
        self._unfinished_text: int | None = None  # the pc of one that filled its last word

    def run(self, code: bytes, start: int, end: int) -> None:
        found = self._found
        stack: list[object] = []
        stored: dict[int, int] = {}
        is_reachable = True
        for pc, raw in decode(code, start, end):
            name, consumed = name_of(raw[0]), sketch(stack, raw)
            found.instructions.add(name)
            if not consumed and name not in _OF_INTEREST:
                continue
            match name, consumed:
                case "SHL", [int(shift), int(number)] if shift < 256:
                    stack[-1] = word = number << shift & MASK
                    self._note(word, pc)
                case "PUSH4" | "PUSH32", _:
                    self._note(int.from_bytes(raw[1:]), pc)
                case "MSTORE", [_, int(word)] if selector := _selector_in(word):
                    stored.setdefault(selector, pc)
                case "LOG1" | "LOG2" | "LOG3" | "LOG4", [offset, size, int(topic), *_]:
                    if is_reachable and topic >= _LEAST_HASH and _is_affordable(offset, size):
                        found.logged.setdefault(topic, pc)
                case "CODECOPY", [_, int(offset), int(size)]:
                    found.copies[pc] = offset
                    found.copy_edges |= {offset, offset + size}
                case "JUMPI", _:
                    stored = {}
                case "REVERT", [offset, size] if (
                    stored and is_reachable and _is_affordable(offset, size)
                ):
                    found.reverted.setdefault(*next(iter(stored.items())))
            if name in ENDS_FLOW or name == "JUMPDEST":
                stack, stored, self._unfinished_text = [], {}, None
                is_reachable = name == "JUMPDEST"

    def _note(self, word: int, pc: int) -> None:
        found = self._found
        if selector := _selector_in(word):
            found.selectors.setdefault(selector, pc)
        elif word >> 128:
            found.words.setdefault(word, pc)
        text = _PUSHED_TEXT.fullmatch(word.to_bytes(32))
        # A selector may be printable by chance. So may two bytes, unless they follow more text.
        if text and (len(text[1]) > 4 or self._unfinished_text or _is_word(text[1])):
            start = self._unfinished_text or pc
            found.texts[start] = found.texts.get(start, "") + text[1].decode()
            self._unfinished_text = start if len(text[1]) == 32 else None


def _is_affordable(*memory_range: object) -> bool:
    """Bytes that are not code decode to instructions too, but mostly with enormous operands."""
    return not any(isinstance(number, int) and number >> 24 for number in memory_range)


def _is_word(text: bytes) -> bool:
    return text.isalnum() and (text.isupper() or text.islower() or text.istitle())


def _selector_in(word: int) -> int | None:
    selector = word >> _SELECTOR_SHIFT if word % (1 << _SELECTOR_SHIFT) == 0 else word
    return selector if 1 << 24 <= selector < 0xFFFFFFFF else None
