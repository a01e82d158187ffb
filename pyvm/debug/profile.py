"""A second, slow pass over a run, which notes where gas goes and what gets hashed.

It has a machine of its own, so the fast path pays nothing for it.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Literal, get_args

from pyvm.contracts.source.place import Line
from pyvm.debug.places import Places
from pyvm.debug.preimages import Preimages
from pyvm.debug.steps import Effects, observe_step
from pyvm.errors import LimitError
from pyvm.evm.bytecode import Bytecode
from pyvm.evm.forks import Fork
from pyvm.evm.machine import Machine
from pyvm.evm.opcodes import OPCODES
from pyvm.evm.opcodes.record import HALTS, SENDS
from pyvm.formats.scenario.model import Scenario

MarkKind = Literal["call", "write", "log", "failure"]

MOST_STEPS = 1_000_000
_MARKS_OF_A_KIND = 150

_WATCHED = frozenset(
    opcode.byte
    for opcode in OPCODES.values()
    if opcode.kind in (SENDS, HALTS)
    or opcode.name.startswith(("KECCAK", "LOG", "SSTORE", "TSTORE"))
)


@dataclass(slots=True)
class Tally:
    first: int
    pc: int
    name: str
    line: Line | None  # of hex or mnemonics
    runs: int = 0
    gas: int = 0


class Profile:
    def __init__(
        self, machine: Machine, scenario: Scenario, sources: Places, lines: Iterator[Line | None]
    ) -> None:
        self.steps = 0
        self.complete = False
        self.has_memory = self.has_return_data = False  # in any frame, at any step
        self.tallies: dict[bytes, dict[int, Tally]] = {}  # by code, then by pc
        self.dearest: dict[bytes, int] = defaultdict(int)  # the most gas in a tally, by code
        self.runs_by_name: dict[str, int] = defaultdict(int)
        self.gas_by_name: dict[str, int] = defaultdict(int)
        self.gas_by_line: dict[Line | None, int] = defaultdict(int)
        self._marks: dict[MarkKind, list[int]] = {kind: [] for kind in get_args(MarkKind)}
        self.preimage = Preimages()
        self._sources = sources
        self.work = chain(
            self._walk(machine, lines), self.preimage.recall(scenario, machine.engine)
        )

    def marks(self) -> list[tuple[int, MarkKind]]:
        """A sample of each kind, spread evenly."""
        return sorted(
            (step, kind)
            for kind, steps in self._marks.items()
            for step in steps[:: len(steps) // _MARKS_OF_A_KIND + 1]
        )

    def _walk(self, machine: Machine, lines: Iterator[Line | None]) -> Iterator[None]:
        paying: list[Line | None] = [None]  # for each frame
        self._count_call_without_steps(machine)
        while machine.outcome is None and self.steps < MOST_STEPS:
            frame, depth = machine.frame, len(machine.frames) - 1
            code, pc, gas = frame.message.code, frame.pc, frame.gas_left
            try:
                if code[pc] in _WATCHED:
                    cost = self._note(observe_step(machine), frame.memory)
                else:
                    machine.run(self.steps + 1)
                    cost = gas - frame.gas_left
                    if depth and frame.outcome and not frame.outcome.success:
                        cost -= frame.message.state_gas  # its sender gets this back
            except LimitError:
                break
            if frame.outcome and frame.outcome.reason and frame.pc == pc:
                self._marks["failure"].append(self.steps)
            self.has_memory |= bool(frame.memory)
            self.has_return_data |= bool(machine.frame.return_data)
            tally = self._count(code, pc, cost, machine.env.fork)
            # Code without lines is paid for by the line that called it.
            line = paying[depth] = next(lines) or tally.line or paying[depth]
            self.gas_by_line[line] += cost
            if len(machine.frames) - 1 > depth:
                paying[depth + 1 :] = [line]
            self.steps += 1
            yield
        self.complete = True

    def _count_call_without_steps(self, machine: Machine) -> None:
        """A call straight to a precompile, or a creation at an address that is taken."""
        message = machine.frames[0].message
        if machine.outcome and (cost := message.gas - machine.outcome.gas_left):
            precompile = machine.precompile_of(message)
            name = precompile.name if precompile else message.kind
            self.runs_by_name[name], self.gas_by_name[name], self.gas_by_line[None] = 1, cost, cost

    def _count(self, code: bytes, pc: int, cost: int, fork: Fork) -> Tally:
        tallies = self.tallies.setdefault(code, {})
        tally = tallies.get(pc)
        if tally is None:
            name, place = Bytecode(code, fork).name_at(pc), self._sources.place(code, pc)
            line = (place.file, place.line) if place else None
            tally = tallies[pc] = Tally(self.steps, pc, name, line)
        tally.runs += 1
        tally.gas += cost
        self.dearest[code] = max(self.dearest[code], tally.gas)
        self.runs_by_name[tally.name] += 1
        self.gas_by_name[tally.name] += cost
        return tally

    def _note(self, step: Effects, memory: bytearray) -> int:
        if step.error or step.opcode is None:
            return step.gas
        if step.logs:
            self._marks["log"].append(step.position)
        if step.opcode.kind == SENDS:
            self._marks["call"].append(step.position)
        elif step.access:
            self._marks["write"].append(step.position)
        elif step.name.startswith("KECCAK"):
            self.preimage.note(step, memory)
        return step.gas
