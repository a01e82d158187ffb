"""Cuts code into stretches: runs of instructions whose gas and stack are checked in one go."""

from functools import cache
from typing import Any

from pyvm.evm.bytecode import Bytecode
from pyvm.evm.forks import Fork
from pyvm.evm.frame import STACK_LIMIT
from pyvm.evm.opcodes import Opcode, opcodes_for
from pyvm.evm.opcodes.record import DUP, HALTS, JUMPDEST, PC, POP, PURE, PUSH, SWAP

# The kind, the body or the word to push, and the number of inputs.
Decoded = tuple[int, Any, int]

# Its decoded form, whether it is plain, gas, inputs, outputs, and the size of its immediate.
Entry = tuple[Decoded, bool, int, int, int, int]

DEEP_SWAP = -1  # the kind of a SWAP that leaves the top word alone
BOUNDARY = 128

# Plain, since a named tuple takes several times as long to make and to unpack.
Stretch = tuple[
    int,  # steps
    int,  # price
    int,  # the fewest stack items that it can start with
    int,  # and the most
    list[Decoded],  # plain instructions, which go on to the next one and never look at the gas
    Decoded | None,  # a last one, which may not be plain
    int,  # its pc or, without one, the pc after the stretch
]


def decode(code: Bytecode, pc: int, stops: frozenset[int], longest: int = BOUNDARY) -> Stretch:
    """It ends before a halt, a breakpoint, the end of the code or a byte that is no opcode."""
    raw, table = code.raw, decoding_table(code.fork)
    plain: list[Decoded] = []
    last = None
    price = height = lowest = highest = 0
    # Ending on fixed boundaries, a stretch that starts at an odd place soon joins the others.
    end = min(len(raw), (pc | BOUNDARY - 1) + 1)
    for _ in range(longest):
        if pc >= end or pc in stops or (entry := table[raw[pc]] or variant_at(code, pc)) is None:
            break
        decoded, is_plain, gas, inputs, outputs, immediate = entry
        if not is_plain and plain and decoded[0] == HALTS:
            break
        price += gas
        height -= inputs
        if height < lowest:
            lowest = height
        height += outputs
        if height > highest:
            highest = height
        if not is_plain:
            last = decoded
            break
        if immediate and decoded[0] == PUSH:
            operand = (
                raw[pc + 1] if immediate == 1 and pc + 1 < end else code.operand_at(pc, immediate)
            )
            decoded = (PUSH, operand, 0)
        elif decoded[0] == PC:
            decoded = (PC, pc, 0)
        plain.append(decoded)
        pc += 1 + immediate
    steps = len(plain) + (last is not None)
    return steps, price, -lowest, STACK_LIMIT - highest, plain, last, pc


@cache
def decoding_table(fork: Fork) -> list[Entry | None]:
    """By byte. For one that has variants, ask `variant_at`."""
    return [_entry(op, fork) if op and not op.variant else None for op in opcodes_for(fork)]


def variant_at(code: Bytecode, pc: int) -> Entry | None:
    opcode = code.opcode_at(pc)
    return _entry(opcode, code.fork) if opcode else None


def _entry(opcode: Opcode, fork: Fork) -> Entry:
    inputs = len(opcode.inputs)
    is_plain = opcode.inline or opcode.kind in (PUSH, DUP, SWAP, POP, PURE, PC, JUMPDEST)
    decoded: Decoded = (opcode.kind, opcode.body or 0, inputs)
    if opcode.swaps > 1:
        decoded = (DEEP_SWAP, opcode.swaps, inputs)
    return decoded, is_plain, opcode.price(fork), inputs, opcode.outputs, opcode.immediate
