"""The plain engine: one instruction at a time. It runs cold code, and single steps."""

from collections import defaultdict
from functools import cache
from typing import Any

from pyvm.bytecode import Bytecode
from pyvm.errors import (
    Failure,
    InvalidJump,
    InvalidOpcode,
    LimitError,
    OutOfGas,
    StackOverflow,
    StackUnderflow,
)
from pyvm.forks import FORKS, Fork
from pyvm.frame import STACK_LIMIT, Frame, Halt, Message
from pyvm.opcodes import OPCODES, Opcode, opcodes_for
from pyvm.opcodes.record import DUP, FRAME, JUMP, JUMPDEST, JUMPI, PC, POP, PURE, PUSH, SWAP

# What an engine stops for and hands to the machine. None: it has only paused.
Request = Message | Halt | Failure | LimitError | None

# Kind, price, the fewest and the most stack items that it can start with, body or operand, size.
Decoded = tuple[int, int, int, int, Any, int]

# No stack fits this, so the one check in the loop also catches the end of the code, a breakpoint
# and a byte that is no opcode.
_CANNOT_RUN: Decoded = (-1, 0, 1, 0, None, 1)


class Stepper:
    """Runs one code, and counts where it goes so that the translator knows what is hot."""

    def __init__(self, code: Bytecode, stops: frozenset[int]) -> None:
        self.code = code
        self.stops = stops
        self.arrivals: dict[int, int] = defaultdict(int)  # at the pc where a jump led
        self.branches: dict[int, int] = defaultdict(int)  # by a JUMPI's pc; by ~pc if taken
        self._by_byte = _decode_all(code.fork)
        self._decoded: list[Decoded | None] = [None] * (len(code.raw) + 33)

    def run(self, frame: Frame, steps: int, hot: float) -> tuple[int, Request]:
        """Take up to `steps` steps, or until a jump arrives somewhere for the `hot`-th time.

        Returns the number that succeeded. A failure leaves the pc and the stack as they were.
        """
        stack, decoded, arrivals = frame.stack, self._decoded, self.arrivals
        pc, gas = frame.pc, frame.gas  # locals are faster; the frame gets them back when it matters
        done = 0
        try:
            for done in range(steps):
                kind, price, fewest, most, operand, size = decoded[pc] or self._decode(pc)
                if price > gas or not fewest <= len(stack) <= most:
                    return done, self._obstacle(pc, gas, len(stack))
                gas -= price

                if kind == PUSH:
                    stack.append(operand)
                elif kind == DUP:
                    stack.append(stack[-fewest])
                elif kind == PURE:
                    if fewest == 2:
                        stack[-1] = operand(stack.pop(), stack[-1])
                    elif fewest == 1:
                        stack[-1] = operand(stack[-1])
                    else:
                        stack[-fewest:] = [operand(*stack[: -fewest - 1 : -1])]
                elif kind == SWAP:
                    stack[-1], stack[-fewest] = stack[-fewest], stack[-1]
                elif kind == POP:
                    stack.pop()
                elif kind == JUMPDEST:
                    pass
                elif kind == JUMP or kind == JUMPI:  # noqa: SIM109  (faster than a tuple)
                    taken = kind == JUMP or stack[-2] != 0
                    if taken and stack[-1] not in self.code.jumpdests:
                        return done, self._bad_jump(stack[-1])
                    self.branches[~pc if taken else pc] += 1
                    pc = stack[-1] if taken else pc + 1
                    del stack[-fewest:]
                    if arrivals[pc] >= hot:
                        return done + 1, None
                    arrivals[pc] += 1
                    continue
                elif kind == PC:
                    stack.append(pc)
                else:
                    frame.gas = gas
                    result = operand(frame, *stack[: -fewest - 1 : -1])
                    gas = frame.gas
                    del stack[len(stack) - fewest :]
                    if kind != FRAME:
                        return done + 1, result
                    if result is not None:
                        stack.append(result)
                pc += size
            return steps, None
        except (Failure, LimitError) as error:
            return done, error
        finally:
            frame.pc, frame.gas = pc, gas

    def _decode(self, pc: int) -> Decoded:
        opcode = self.code.opcode_at(pc)
        if opcode is None or pc in self.stops:
            return _CANNOT_RUN
        decoded = self._by_byte[opcode.byte]
        if opcode.kind == PUSH:
            decoded = (*decoded[:4], self.code.operand_at(pc, opcode), decoded[5])
        self._decoded[pc] = decoded
        return decoded

    def _obstacle(self, pc: int, gas: int, height: int) -> Failure | None:
        """Why the instruction at `pc` cannot start."""
        code = self.code
        if pc >= len(code.raw) or pc in self.stops:
            return None
        opcode = code.opcode_at(pc)
        if opcode is None:
            later = OPCODES.get(code.raw[pc])
            if later is None:
                return InvalidOpcode("is an invalid opcode: no fork defines it")
            since, now = FORKS[later.since].title, code.fork.title
            return InvalidOpcode(f"arrives in {since}, and is an invalid opcode in {now}")
        needed, price = len(opcode.inputs), opcode.price(code.fork)
        if height < needed:
            return StackUnderflow(f"needs {needed} stack item{'s' * (needed > 1)}, found {height}")
        if gas < price:
            return OutOfGas(f"runs out of gas: it needs {price:,}, has {gas:,}")
        return StackOverflow(f"overflows the stack, which holds {STACK_LIMIT:,} words at most")

    def _bad_jump(self, destination: int) -> Failure:
        code = self.code
        if destination >= len(code.raw):
            there = "is past the end of the code"
        elif code.name_at(destination) == "JUMPDEST":
            there = "is part of a PUSH's data, so it is no JUMPDEST"
        else:
            there = "is no JUMPDEST"
        return InvalidJump(f"has an invalid jump destination: {destination:#x} {there}")


@cache
def _decode_all(fork: Fork) -> list[Decoded]:
    def decode(opcode: Opcode) -> Decoded:
        inputs = len(opcode.inputs)
        most = STACK_LIMIT - max(0, opcode.outputs - inputs)
        return opcode.kind, opcode.price(fork), inputs, most, opcode.body, 1 + opcode.immediate

    return [decode(opcode) if opcode else _CANNOT_RUN for opcode in opcodes_for(fork)]
