"""Splitting code into instructions, and following its stack without running it."""

from collections.abc import Iterator

from pyvm.assembly.names import PUSH0, push_width
from pyvm.evm.opcodes import OPCODES

ENDS_FLOW = {"STOP", "RETURN", "REVERT", "INVALID", "SELFDESTRUCT", "JUMP"}


def decode(code: bytes, start: int, end: int) -> Iterator[tuple[int, bytes]]:
    """Each instruction's pc and bytes. The last is cut at `end`."""
    while start < end:
        after = min(start + 1 + push_width(code[start]), end)
        yield start, code[start:after]
        start = after


def name_of(byte: int) -> str:
    return OPCODES[byte].name if byte in OPCODES else "INVALID"


def sketch(stack: list[object], raw: bytes) -> list[object]:
    """Apply one instruction to a stack whose constants are ints, and return what it consumed.

    Any other word is an `object()`, equal only to its own copies. The stack has no bottom.
    """
    byte = raw[0]
    if byte == PUSH0 or push_width(byte):
        stack.append(int.from_bytes(raw[1:]))
        return []
    name = name_of(byte)
    if name.startswith("DUP"):
        _deepen(stack, depth := int(name[3:]))
        stack.append(stack[-depth])
        return []
    if name.startswith("SWAP"):
        _deepen(stack, depth := int(name[4:]) + 1)
        stack[-1], stack[-depth] = stack[-depth], stack[-1]
        return []
    if byte not in OPCODES:
        return []
    consumed = [stack.pop() if stack else object() for _ in OPCODES[byte].inputs]
    stack += (object() for _ in range(OPCODES[byte].outputs))
    return consumed


def _deepen(stack: list[object], depth: int) -> None:
    stack[:0] = [object() for _ in range(depth - len(stack))]
