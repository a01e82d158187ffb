"""Comparisons. Each gives 1 for true and 0 for false."""

from pyvm.evm.opcodes.record import opcode
from pyvm.evm.words import Word, signed


@opcode(0x10, gas=3, says="{a} < {b} is {result:truth}")
def lt(a: Word, b: Word) -> Word:
    """Whether the top word is less than the one below it."""
    return 1 if a < b else 0


@opcode(0x11, gas=3, says="{a} > {b} is {result:truth}")
def gt(a: Word, b: Word) -> Word:
    """Whether the top word is greater than the one below it."""
    return 1 if a > b else 0


@opcode(0x12, gas=3, says="{a:signed} < {b:signed} is {result:truth}")
def slt(a: Word, b: Word) -> Word:
    """Less than, reading both words as signed."""
    return 1 if signed(a) < signed(b) else 0


@opcode(0x13, gas=3, says="{a:signed} > {b:signed} is {result:truth}")
def sgt(a: Word, b: Word) -> Word:
    """Greater than, reading both words as signed."""
    return 1 if signed(a) > signed(b) else 0


@opcode(0x14, gas=3, says="{a} = {b} is {result:truth}")
def eq(a: Word, b: Word) -> Word:
    """Whether two words are equal."""
    return 1 if a == b else 0


@opcode(0x15, gas=3, says="{a} = 0 is {result:truth}")
def iszero(a: Word) -> Word:
    """Whether a word is zero. It also serves as logical not."""
    return 0 if a else 1
