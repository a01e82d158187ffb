"""The function selectors that a contract answers to.

Follows every path from the start for as long as it is choosing by the first four bytes of calldata.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from pyvm.assembly.decoding import ENDS_FLOW, decode, name_of, sketch

_CALLDATA, _SELECTOR = "the first word of calldata", "its first four bytes"
_SHIFT = 224
_MOST_STEPS = 20_000
_DEEPEST_STACK = 32
# Vyper jumps through a table to a bucket: JUMPDEST, then PUSHn selector, DUP2, XOR.
_BUCKET = re.compile(rb"\x5b(?:\x60.|\x61..|\x62...|\x63....)\x81\x18", re.DOTALL)


class Selector(NamedTuple):
    selector: int
    pc: int  # where the dispatcher sends it


@dataclass(frozen=True)
class _Test:
    """A word that tells whether the selector is this one."""

    selector: int
    zero_if_equal: bool


def selectors(code: bytes) -> list[Selector]:
    found: dict[int, int] = {}
    paths: list[tuple[int, list[object]]] = [(0, [])]
    seen: set[int] = set()
    memory: dict[object, object] = {}
    buckets = _BUCKET.finditer(code)
    while paths:
        start, stack = paths.pop()
        for pc, raw in decode(code, start, len(code)):
            if pc in seen or len(seen) > _MOST_STEPS or len(stack) > _DEEPEST_STACK:
                break
            seen.add(pc)
            name = name_of(raw[0])
            consumed = sketch(stack, raw)
            if (meaning := _meaning(name, consumed, memory)) is not None:
                stack[-1] = meaning
            match name, consumed:
                case "MSTORE", [28, word] if word == _CALLDATA:  # how older Vyper cuts it out
                    memory[0] = _SELECTOR
                case "JUMPI", [int(target), _Test(selector, zero_if_equal=False)]:
                    found.setdefault(selector, target)
                case "JUMPI", [int(target), _Test(selector, zero_if_equal=True)]:
                    found.setdefault(selector, pc + 1)
                    paths.append((target, stack))
                    break
                case "JUMP" | "JUMPI", [int(target), *_]:
                    paths.append((target, stack.copy()))
                case "JUMP", _ if _SELECTOR in stack:
                    paths += ((bucket.start(), stack.copy()) for bucket in buckets)
            if name in ENDS_FLOW:
                break
    return [Selector(*entry) for entry in sorted(found.items())]


def _meaning(name: str, consumed: list[object], memory: dict[object, object]) -> object:
    """What an instruction's result is to the dispatcher, if anything."""
    constant = next((word for word in consumed if isinstance(word, int)), None)
    match name, consumed:
        case "RETURNDATASIZE", _:
            return 0
        case "CALLDATALOAD", [0]:
            return _CALLDATA
        case "MLOAD", [place]:
            return memory.get(place)
        case "SHR", _ if consumed == [_SHIFT, _CALLDATA]:
            return _SELECTOR
        case "DIV", [word, _] if word == _CALLDATA:
            return _SELECTOR
        case "AND", _:  # a mask, or a check of the calldata's size as well
            return next((w for w in consumed if w == _SELECTOR or isinstance(w, _Test)), None)
        case "EQ" | "XOR" | "SUB", _ if _SELECTOR in consumed and constant is not None:
            return _Test(constant, zero_if_equal=name != "EQ") if constant < 1 << 32 else None
        case "ISZERO", [_Test(selector, zero_if_equal)]:
            return _Test(selector, not zero_if_equal)
        case "ISZERO", [word] if word == _SELECTOR:
            return _Test(0, zero_if_equal=False)
    return None
