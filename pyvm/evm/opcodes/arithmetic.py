"""Arithmetic on 256-bit words. Nothing overflows: it wraps. Nothing fails: x / 0 is 0."""

from pyvm.evm.frame import Frame
from pyvm.evm.opcodes.record import opcode
from pyvm.evm.words import MASK, MODULUS, SIGN_BIT, Word, magnitude


@opcode(0x01, gas=3, says="{a} + {b} = {result}")
def add(a: Word, b: Word) -> Word:
    """Sum, wrapping at 2**256."""
    return (a + b) & MASK


@opcode(0x02, gas=5, says="{a} × {b} = {result}")
def mul(a: Word, b: Word) -> Word:
    """Product, wrapping at 2**256."""
    return (a * b) & MASK


@opcode(0x03, gas=3, says="{a} − {b} = {result}")
def sub(a: Word, b: Word) -> Word:
    """Difference: the top word minus the one below it, wrapping at zero."""
    return (a - b) & MASK


@opcode(0x04, gas=5, says="{a} ÷ {b} = {result}")
def div(a: Word, b: Word) -> Word:
    """Quotient, rounded down. Dividing by zero gives zero."""
    return a // b if b else 0


@opcode(0x05, gas=5, says="{a:signed} ÷ {b:signed} = {result:signed}")
def sdiv(a: Word, b: Word) -> Word:
    """Signed quotient, rounded towards zero. Dividing by zero gives zero."""
    quotient = magnitude(a) // magnitude(b) if b else 0
    return quotient if (a < SIGN_BIT) == (b < SIGN_BIT) else -quotient & MASK


@opcode(0x06, gas=5, says="{a} mod {b} = {result}")
def mod(a: Word, b: Word) -> Word:
    """Remainder. Modulo zero gives zero."""
    return a % b if b else 0


@opcode(0x07, gas=5, says="{a:signed} mod {b:signed} = {result:signed}")
def smod(a: Word, b: Word) -> Word:
    """Signed remainder, with the sign of a. Modulo zero gives zero."""
    remainder = magnitude(a) % magnitude(b) if b else 0
    return remainder if a < SIGN_BIT else -remainder & MASK


@opcode(0x08, gas=8, says="({a} + {b}) mod {modulus} = {result}")
def addmod(a: Word, b: Word, modulus: Word) -> Word:
    """Remainder of a sum that does not wrap first."""
    return (a + b) % modulus if modulus else 0


@opcode(0x09, gas=8, says="({a} × {b}) mod {modulus} = {result}")
def mulmod(a: Word, b: Word, modulus: Word) -> Word:
    """Remainder of a product that does not wrap first."""
    return (a * b) % modulus if modulus else 0


@opcode(
    0x0A,
    gas=10,
    plus="{exp_byte_gas} for each byte of the exponent",
    says="{base} to the power {exponent} = {result}",
    inline=True,
)
def exp(frame: Frame, base: Word, exponent: Word) -> Word:
    """Power, wrapping at 2**256."""
    frame.charge(frame.env.fork.exp_byte_gas * ((exponent.bit_length() + 7) >> 3), "exponent bytes")
    return pow(base, exponent, MODULUS)


@opcode(0x0B, gas=5, says="{value:hex} with its sign in byte {byte} is {result:signed}")
def signextend(byte: Word, value: Word) -> Word:
    """Widen a signed number whose highest byte is this one, counted from 0 on the right."""
    sign = 1 << (8 * byte + 7) if byte < 31 else SIGN_BIT
    return ((value & (sign - 1)) - (value & sign)) & MASK
