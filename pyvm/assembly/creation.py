"""Recognising creation code: it copies a later part of itself to memory, and returns that."""

from pyvm.assembly.decoding import ENDS_FLOW, decode, name_of, sketch
from pyvm.assembly.names import BYTE_OF

# Above the largest creation code that mainnet accepts.
_SEARCHED_BYTES = 1 << 16
_CODECOPY = BYTE_OF["CODECOPY"]


def runtime_range(code: bytes) -> tuple[int, int] | None:
    """Where the code that a constructor would deploy starts and ends; None for other code."""
    if _CODECOPY not in code:
        return None
    stack: list[object] = []
    copies: dict[object, tuple[int, int]] = {}  # by their place in memory
    for pc, raw in decode(code, 0, min(len(code), _SEARCHED_BYTES)):
        name = name_of(raw[0])
        match name, sketch(stack, raw):
            case "CALLDATALOAD", _:  # a constructor has no calldata
                return None
            case "RETURNDATASIZE" | "MSIZE" | "CALLDATASIZE" | "CALLVALUE", _:
                stack[-1] = 0  # cheap zeros, from before PUSH0
            case "PC", _:
                stack[-1] = pc
            case "CODESIZE", _:
                stack[-1] = len(code)
            case "SUB", [int(a), int(b)]:
                stack[-1] = a - b
            case "CODECOPY", [place, int(start), int(size)]:
                copies[place] = (start, start + size)
            case "RETURN", [place, size] if place in copies:
                start, end = copies[place]
                if pc < start < end <= len(code) and isinstance(size, int) and size >= end - start:
                    return start, end
        if name in ENDS_FLOW:
            stack.clear()
            copies.clear()
    return None
