"""Operations on the bits of a word."""

from pyvm.evm.opcodes.record import opcode
from pyvm.evm.words import MASK, Word, signed


@opcode(0x16, gas=3, says="{a:hex} and {b:hex} = {result:hex}")
def and_(a: Word, b: Word) -> Word:
    """The bits that are set in both words."""
    return a & b


@opcode(0x17, gas=3, says="{a:hex} or {b:hex} = {result:hex}")
def or_(a: Word, b: Word) -> Word:
    """The bits that are set in either word."""
    return a | b


@opcode(0x18, gas=3, says="{a:hex} xor {b:hex} = {result:hex}")
def xor(a: Word, b: Word) -> Word:
    """The bits in which two words differ."""
    return a ^ b


@opcode(0x19, gas=3, says="{a:hex} with every bit flipped is {result:hex}")
def not_(a: Word) -> Word:
    """Flip all 256 bits."""
    return a ^ MASK


@opcode(0x1A, gas=3, says="byte {index} from the left of {value:hex} is {result:hex}")
def byte(index: Word, value: Word) -> Word:
    """One byte of a word, counted from 0 on the left."""
    return (value >> (248 - 8 * index)) & 0xFF if index < 32 else 0


@opcode(0x1B, gas=3, since="constantinople", says="{value:hex} << {shift} = {result:hex}")
def shl(shift: Word, value: Word) -> Word:
    """Shift left. Bits that pass the top are lost."""
    return (value << shift) & MASK if shift < 256 else 0


@opcode(0x1C, gas=3, since="constantinople", says="{value:hex} >> {shift} = {result:hex}")
def shr(shift: Word, value: Word) -> Word:
    """Shift right, filling with zeros."""
    return value >> shift if shift < 256 else 0


@opcode(0x1D, gas=3, since="constantinople", says="{value:signed} >> {shift} = {result:signed}")
def sar(shift: Word, value: Word) -> Word:
    """Shift right, filling with the sign bit."""
    return (signed(value) >> (shift if shift < 256 else 256)) & MASK


@opcode(0x1E, gas=5, since="osaka", says="{a:hex} starts with {result} zero bits")
def clz(a: Word) -> Word:
    """Count the zero bits on the left: 256 for zero."""
    return 256 - a.bit_length()
