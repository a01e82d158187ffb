"""A second, slow pass over a run, which notes where gas goes and what gets hashed.

It has a machine of its own, so the fast path pays nothing for it.
"""

from bisect import bisect_right, insort
from collections.abc import Iterator
from dataclasses import dataclass

from pyvm.errors import LimitError
from pyvm.machine import Machine
from pyvm.opcodes import OPCODES
from pyvm.opcodes.record import HALTS, SENDS
from pyvm.steps import Effects, observe_step
from pyvm.words import Word

MOST_STEPS = 1_000_000
_LONGEST_PREIMAGE = 256
_MOST_PREIMAGES = 50_000
_FURTHEST_OFFSET = 1 << 32  # of an array's element, or a struct's member, from its hash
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
    runs: int = 0
    gas: int = 0


class Profile:
    def __init__(self, machine: Machine) -> None:
        self.steps = 0
        self.complete = False
        self.tallies: dict[bytes, dict[int, Tally]] = {}  # by code, then by pc
        self._marks: dict[str, list[int]] = {"call": [], "write": [], "log": [], "failure": []}
        self._preimages: dict[Word, bytes] = {}
        self._hashes: list[Word] = []  # sorted
        self.work = self._walk(machine)

    def preimage(self, slot: Word) -> tuple[bytes, int] | None:
        """The data whose hash this slot is, or lies just after; and how far after."""
        index = bisect_right(self._hashes, slot) - 1
        if index < 0 or slot - self._hashes[index] >= _FURTHEST_OFFSET:
            return None
        return self._preimages[self._hashes[index]], slot - self._hashes[index]

    def marks(self) -> list[tuple[int, str]]:
        """A sample of each kind, spread evenly."""
        return sorted(
            (step, kind)
            for kind, steps in self._marks.items()
            for step in steps[:: len(steps) // _MARKS_OF_A_KIND + 1]
        )

    def _walk(self, machine: Machine) -> Iterator[None]:
        while machine.outcome is None and self.steps < MOST_STEPS:
            frame = machine.frame
            code, pc, gas = frame.message.code, frame.pc, frame.gas
            try:
                if code[pc] in _WATCHED:
                    cost = self._note(observe_step(machine), frame.memory)
                else:
                    machine.run(self.steps + 1)
                    cost = gas - frame.gas
            except LimitError:
                break
            if frame.outcome and frame.outcome.reason and frame.pc == pc:
                self._marks["failure"].append(self.steps)
                cost = 0 if frame.outcome.faulted else cost
            tallies = self.tallies.setdefault(code, {})
            tally = tallies.get(pc) or tallies.setdefault(pc, Tally(self.steps))
            tally.runs += 1
            tally.gas += cost
            self.steps += 1
            yield
        self.complete = True

    def _note(self, step: Effects, memory: bytearray) -> int:
        if step.error or step.opcode is None:
            return 0
        if step.opcode.kind == SENDS:
            self._marks["call"].append(step.position)
        elif step.access:
            self._marks["write"].append(step.position)
        elif step.name.startswith("LOG"):
            self._marks["log"].append(step.position)
        elif step.pushed and len(step.read) <= _LONGEST_PREIMAGE:
            digest = step.pushed[0]
            if digest not in self._preimages and len(self._hashes) < _MOST_PREIMAGES:
                self._preimages[digest] = bytes(memory[step.read.start : step.read.stop])
                insort(self._hashes, digest)
        return step.gas
