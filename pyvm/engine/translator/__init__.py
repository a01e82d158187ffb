"""The fast engine: hot code becomes Python functions. It changes speed, and nothing else.

tracer.py walks the code, values.py and inlining.py work out its arithmetic, source.py writes the
function and blocks.py compiles it. This module decides when, and goes back and forth between
blocks and the stepper.
"""

import struct
from math import inf
from typing import TYPE_CHECKING, Literal

from pyvm import limits
from pyvm.engine.stepper import Request, Stepper
from pyvm.errors import Failure, LimitError
from pyvm.evm.bytecode import Bytecode
from pyvm.evm.forks import Fork
from pyvm.evm.frame import Frame

if TYPE_CHECKING:
    from pyvm.engine.translator.blocks import Block, BlockFunction

Engine = Literal["auto", "step", "translate"]

# How often a pc is reached before it is translated. A block pays for itself after 40 to 60 runs,
# and code that has run this often mostly goes on to do so.
HOT: dict[Engine, float] = {"auto": 24, "step": inf, "translate": 0}
MOST_STEPS = 512  # in one block, over all of its paths
_LEAVES_BEFORE_RETRANSLATING = 16
_WORTH_A_COPY = 40  # steps: a block this short is copied into the ones that lead to it
_READ_PAST_MEMORY = (struct.error, OverflowError, IndexError)
_CACHED_BYTES = 4 * limits.CODE_BYTES


class Leave(Exception):
    """Generated code has met something that it leaves to the stepper."""


class Runner:
    """Runs one code under one fork, with one set of breakpoints."""

    def __init__(self, code: Bytecode, stops: frozenset[int]) -> None:
        self.code = code
        self._stepper = Stepper(code, stops)
        self._blocks: dict[int, Block | None] = {}  # None: there is nothing to translate there
        self._functions: dict[int, BlockFunction] = {}
        self._seams: set[int] = set()  # where longer blocks start, and so later ones end
        self._loops: dict[int, int] = {}  # the start of a loop, by an early way out of it
        self._too_bold: set[int] = set()
        # Blocks overlap. This keeps their sum in proportion to the code.
        self._allowance = 20_000 + 16 * len(code.raw)

    def run(self, frame: Frame, steps: int, engine: Engine, exact: bool) -> tuple[int, Request]:
        """As Stepper.run. Unless `exact`, it may pause early."""
        stepper, hot = self._stepper, HOT[engine]
        if engine == "step" or steps == 1:
            return stepper.run(frame, steps, inf)
        functions, stack, memory, left = self._functions, frame.stack, frame.memory, steps
        while True:
            pc = frame.pc
            try:
                while (run := functions.get(pc)) and (way_out := run(frame, stack, memory, left)):
                    pc, left, unused_gas = way_out
                    frame.gas += unused_gas
            except (Leave, Failure, LimitError, *_READ_PAST_MEMORY) as error:
                left, failed = self._recover(frame, pc, error)
                if failed:
                    if not isinstance(error, Failure | LimitError):
                        raise
                    return steps - left, error
            else:
                frame.pc = pc
                if not exact and left < steps:
                    is_last = frame.start == 0 and self.code.halts_at(pc)
                    if left < MOST_STEPS or is_last:
                        return steps - left, None
                if pc not in self._blocks and left and self._arrive(pc, hot):
                    if exact:
                        continue
                    return steps - left, None  # translating was slow enough for one go
            done, request = stepper.run(frame, left, hot)
            left -= done
            if request is not None or done == 0:
                return steps - left, request

    def _arrive(self, pc: int, hot: float) -> bool:
        """Count an arrival, and translate from here if it is time."""
        arrivals = self._stepper.arrivals
        if arrivals[pc] < hot:
            arrivals[pc] += 1
            return False
        self._blocks[pc] = None
        if self._allowance < 0:
            return False
        # Imported late, so that a page that only steps never pays for it.
        from pyvm.engine.translator.blocks import Block
        from pyvm.engine.translator.tracer import Trace

        bold = pc not in self._too_bold
        trace = Trace(self._stepper, pc, self._seams, self._loops.get(pc), bold)
        self._allowance -= trace.size
        if trace.steps == 0:
            return False
        block = self._blocks[pc] = Block(trace, self.code.jumpdests)
        self._functions[pc] = block.function
        for landing in trace.landings:  # covered now, so it has to earn a block of its own
            if landing not in self._blocks:
                arrivals[landing] = 0
        if trace.repeats or trace.size > _WORTH_A_COPY:
            self._seams.add(pc)
        for side in trace.side_exits if trace.repeats else ():
            if side.steps <= _WORTH_A_COPY:
                self._loops[side.pc] = pc
        for cut in trace.cuts:
            arrivals[cut] = arrivals[pc]
        return True

    def _recover(self, frame: Frame, pc: int, error: Exception) -> tuple[int, bool]:
        block = self._blocks[pc]
        assert block is not None
        left, failed = block.recover(frame, error)
        block.leaves += 1
        if block.leaves == _LEAVES_BEFORE_RETRANSLATING and self._allowance > 0:
            del self._blocks[pc], self._functions[pc]  # by now the stepper has seen the other way
            if self.code.name_at(frame.pc) != "JUMPI":
                self._too_bold.add(pc)
        return left, failed


class _RunnerCache(dict[tuple[bytes, Fork, frozenset[int]], Runner]):
    size = 0

    def __missing__(self, key: tuple[bytes, Fork, frozenset[int]]) -> Runner:
        code, fork, stops = key
        weight = len(code) + 2_000
        if self.size + weight > _CACHED_BYTES:
            forget_translations()
        self.size += weight
        self[key] = Runner(Bytecode(code, fork), stops)
        return self[key]


_runners = _RunnerCache()


def runner_for(code: bytes, fork: Fork, stops: frozenset[int] = frozenset()) -> Runner:
    return _runners[code, fork, stops]


def forget_translations() -> None:
    _runners.clear()
    _runners.size = 0
