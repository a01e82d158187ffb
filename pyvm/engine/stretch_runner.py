"""Runs code that is not yet hot, a stretch at a time."""

# ruff: noqa: SIM109  (two comparisons are faster than a tuple)

from collections import defaultdict
from operator import length_hint

from pyvm.engine.stretches import DEEP_SWAP, Stretch, decode
from pyvm.errors import Failure, LimitError
from pyvm.evm.bytecode import Bytecode
from pyvm.evm.frame import Frame
from pyvm.evm.interpreter import Request, take_steps
from pyvm.evm.opcodes.record import DUP, FRAME, JUMP, JUMPDEST, JUMPI, PC, POP, PURE, PUSH, SWAP
from pyvm.evm.step import invalid_jump

_MOST_STRETCHES = 20_000


class StretchRunner:
    """Runs one code, and counts where it goes so that the translator knows what is hot."""

    def __init__(self, code: Bytecode, stops: frozenset[int]) -> None:
        self.code = code
        self.stops = stops
        self.arrivals: dict[int, int] = defaultdict(int)  # at the pc where a jump led
        self.branches: dict[int, int] = defaultdict(int)  # by a JUMPI's pc; by ~pc if taken
        self._stretches: dict[int, Stretch] = {}

    def run(self, frame: Frame, steps: int, hot: float) -> tuple[int, Request]:
        """As `take_steps`, but it also pauses before a halt, or at a pc that has become `hot`."""
        stack, pc, left = frame.stack, frame.pc, steps
        known = self._stretches
        while left:
            stretch = known.get(pc) or self._decode(pc)
            count, price, fewest, most, plain, last, last_pc = stretch
            if not 0 < count <= left or price > frame.gas or not fewest <= len(stack) <= most:
                # The run ends within this stretch, and the plain step finds out where.
                frame.pc = pc
                return self._step(frame, min(count or 1, left), steps - left)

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
                    elif kind == DEEP_SWAP:
                        stack[-operand], stack[-inputs] = stack[-inputs], stack[-operand]
            except (Failure, LimitError) as error:
                done = len(plain) - length_hint(upcoming) - 1
                _, spent, *_, pc = decode(self.code, pc, self.stops, longest=done)
                frame.gas += price - spent
                frame.pc = pc
                left -= done
                if isinstance(error, LimitError):
                    return steps - left, error
                # Gas for the rest of the stretch was already taken, so this may be a false alarm.
                return self._step(frame, count - done, steps - left)

            left -= count
            pc = last_pc
            if last is None:
                is_hot = self.arrivals.get(pc, -1) >= hot  # code with no jump in it has blocks too
                if is_hot or self.code.halts_at(pc):
                    break
                continue
            kind, operand, inputs = last
            if kind == JUMP or kind == JUMPI:
                destination = stack[-1]
                taken = kind == JUMP or stack[-2] != 0
                if taken and destination not in self.code.jumpdests:
                    frame.pc = pc
                    return steps - left - 1, invalid_jump(self.code, destination)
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

    def _step(self, frame: Frame, steps: int, done_before: int) -> tuple[int, Request]:
        done, request = take_steps(frame, self.code, steps, self.stops)
        return done_before + done, request

    def _decode(self, pc: int) -> Stretch:
        if len(self._stretches) >= _MOST_STRETCHES:
            self._stretches.clear()
        stretch = self._stretches[pc] = decode(self.code, pc, self.stops)
        return stretch
