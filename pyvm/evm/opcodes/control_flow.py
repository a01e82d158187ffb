"""Jumps and stops. Jumps have no body: each engine moves the program counter in its own way."""

from pyvm.errors import InvalidOpcode
from pyvm.evm.frame import Frame, Halt
from pyvm.evm.opcodes.record import JUMP, JUMPDEST, JUMPI, PC, Opcode, opcode, register
from pyvm.evm.words import Word


@opcode(0x00, gas=0, says="end this call, with success and no output")
def stop(frame: Frame) -> Halt:
    """End the frame with success. Running off the end of the code does the same."""
    return Halt()


register(
    Opcode(
        0x56,
        "JUMP",
        JUMP,
        gas=8,
        summary="Go on from the destination, which has to be a JUMPDEST.",
        says="jump to {destination:hex}",
        inputs=("destination",),
        fails="The destination is no JUMPDEST, or lies inside a PUSH's data.",
    )
)
register(
    Opcode(
        0x57,
        "JUMPI",
        JUMPI,
        gas=10,
        summary="Jump if the condition is not zero. Otherwise go on with the next instruction.",
        says="the condition is {condition}, so jump to {destination:hex}",
        inputs=("destination", "condition"),
        fails="It jumps, and the destination is no JUMPDEST, or lies inside a PUSH's data.",
    )
)
register(
    Opcode(
        0x58,
        "PC",
        PC,
        gas=2,
        summary="The offset of this instruction in the code.",
        says="this instruction is at {result:hex}",
        outputs=1,
    )
)
register(
    Opcode(
        0x5B,
        "JUMPDEST",
        JUMPDEST,
        gas=1,
        summary="Mark a place where a jump may land. It does nothing else.",
        says="a jump may land here",
    )
)


@opcode(0x5A, gas=2, says="{result} gas is left")
def gas(frame: Frame) -> Word:
    """The gas that is left, after paying for this instruction."""
    return frame.gas


@opcode(0xFE, gas=0, fails="Always.", says="fail on purpose")
def invalid(frame: Frame) -> Halt:
    """Fail on purpose, undoing the frame's changes and using up all of its gas."""
    raise InvalidOpcode("is an invalid opcode by design, and always fails")
