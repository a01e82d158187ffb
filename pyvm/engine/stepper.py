"""The plain engine. It runs cold code, and single steps."""

# ruff: noqa: SIM109  (two comparisons are faster than a tuple)

from collections import defaultdict
from operator import length_hint

from pyvm.engine.stretches import Stretch, decode
from pyvm.errors import (
    Failure,
    InvalidJump,
    InvalidOpcode,
    LimitError,
    OutOfGas,
    StackOverflow,
    StackUnderflow,
)
from pyvm.evm.bytecode import Bytecode
from pyvm.evm.forks import FORKS
from pyvm.evm.frame import STACK_LIMIT, Frame, Halt, Message
from pyvm.evm.opcodes import OPCODES
from pyvm.evm.opcodes.record import DUP, FRAME, JUMP, JUMPDEST, JUMPI, PC, POP, PURE, PUSH, SWAP

# What an engine stops for and hands to the machine. None: it has only paused.
Request = Message | Halt | Failure | LimitError | None

_MOST_STRETCHES = 20_000


class Stepper:
    """Runs one code, and counts where it goes so that the translator knows what is hot."""

    def __init__(self, code: Bytecode, stops: frozenset[int]) -> None:
        self.code = code
        self.stops = stops
        self.arrivals: dict[int, int] = defaultdict(int)  # at the pc where a jump led
        self.branches: dict[int, int] = defaultdict(int)  # by a JUMPI's pc; by ~pc if taken
        self._stretches: dict[int, Stretch] = {}
        self._singles: dict[int, Stretch] = {}  # of one instruction each

    def run(self, frame: Frame, steps: int, hot: float) -> tuple[int, Request]:
        """Take up to `steps` steps, pausing before a halt or at a pc that has become `hot`.

        Returns the number that succeeded. A failure leaves the pc and the stack as they were.
        """
        stack, pc, left = frame.stack, frame.pc, steps
        known = self._singles if steps == 1 else self._stretches
        while left:
            stretch = known.get(pc) or self._decode(pc, known)
            count, price, fewest, most, plain, last, last_pc = stretch
            if not 0 < count <= left or price > frame.gas or not fewest <= len(stack) <= most:
                if known is self._singles:
                    frame.pc = pc
                    return steps - left, self._obstacle(pc, frame.gas, len(stack))
                known = self._singles  # the run ends within this stretch: find out where
                continue

            frame.gas -= price
            upcoming = iter(plain)
            try:
                for kind, operand, inputs in upcoming:
                    if kind == PUSH:
                        stack.append(operand)
                    elif kind == DUP:
                        stack.append(stack[-inputs])
                    elif kind == PURE:
                        if inputs == 2:
                            stack.append(operand(stack.pop(), stack.pop()))
                        elif inputs == 1:
                            stack.append(operand(stack.pop()))
                        else:
                            stack.append(operand(stack.pop(), stack.pop(), stack.pop()))
                    elif kind == SWAP:
                        top = stack.pop()
                        other = len(stack) + 1 - inputs
                        stack.append(stack[other])
                        stack[other] = top
                    elif kind == FRAME:  # it may fail, so its inputs stay until it is done
                        top = len(stack) - 1
                        if inputs == 1:
                            stack[top] = operand(frame, stack[top])
                        elif inputs == 0:
                            stack.append(operand(frame))
                        else:
                            result = operand(frame, stack[top], stack[top - 1])
                            stack.pop()
                            stack.pop()
                            if result is not None:
                                stack.append(result)
                    elif kind == POP:
                        stack.pop()
                    elif kind == JUMPDEST:
                        pass  # it matters only to a jump
                    elif kind == PC:
                        stack.append(operand)  # the pc, noted while decoding
            except (Failure, LimitError) as error:
                # Gas for the rest of the stretch was already taken, so this may be a false alarm.
                done = len(plain) - length_hint(upcoming) - 1
                _, spent, *_, pc = decode(self.code, pc, self.stops, longest=done)
                frame.gas += price - spent
                frame.pc = pc
                left -= done
                if known is self._singles:
                    return steps - left, error
                known = self._singles
                continue

            left -= count
            pc = last_pc
            if last is None:
                is_hot = self.arrivals.get(pc, -1) >= hot  # code with no jump in it has blocks too
                if known is self._stretches and (is_hot or self.code.halts_at(pc)):
                    break
                continue
            kind, operand, inputs = last
            if kind == JUMP or kind == JUMPI:
                destination = stack[-1]
                taken = kind == JUMP or stack[-2] != 0
                if taken and destination not in self.code.jumpdests:
                    frame.pc = pc
                    return steps - left - 1, self._bad_jump(destination)
                stack.pop()
                if kind != JUMP:
                    stack.pop()
                    self.branches[~pc if taken else pc] += 1
                pc = destination if taken else pc + 1
                if (arrivals := self.arrivals[pc]) >= hot:
                    break
                self.arrivals[pc] = arrivals + 1
            else:
                frame.pc = pc
                try:
                    result = operand(frame, *stack[: -inputs - 1 : -1])
                except (Failure, LimitError) as error:
                    return steps - left - 1, error
                del stack[len(stack) - inputs :]
                if kind != FRAME:
                    return steps - left, result
                if result is not None:
                    stack.append(result)
                pc += 1
        frame.pc = pc
        return steps - left, None

    def _decode(self, pc: int, known: dict[int, Stretch]) -> Stretch:
        if len(known) >= _MOST_STRETCHES:
            known.clear()
        if known is self._singles:
            known[pc] = decode(self.code, pc, self.stops, longest=1)
        else:
            known[pc] = decode(self.code, pc, self.stops)
        return known[pc]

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
