"""What was hashed, so that a slot such as a mapping's entry can be traced back to its key."""

from bisect import bisect_right, insort
from collections.abc import Iterator

from pyvm.debug.steps import Effects, observe_step
from pyvm.errors import LimitError
from pyvm.evm.machine import Machine
from pyvm.evm.words import Word
from pyvm.formats.scenario.model import Scenario
from pyvm.formats.scenario.world import start, starting_world, world_after

_LONGEST = 256
_MOST = 50_000
_FURTHEST_OFFSET = 1 << 32  # of an array's element, or a struct's member, from its hash
_MOST_RECALLED_STEPS = 1_000_000
_KECCAK256 = 0x20


class Preimages:
    def __init__(self) -> None:
        self._data: dict[Word, bytes] = {}
        self._hashes: list[Word] = []  # sorted

    def __call__(self, slot: Word) -> tuple[bytes, int] | None:
        """The data whose hash this slot is, or lies just after; and how far after."""
        index = bisect_right(self._hashes, slot) - 1
        if index < 0 or slot - self._hashes[index] >= _FURTHEST_OFFSET:
            return None
        return self._data[self._hashes[index]], slot - self._hashes[index]

    def add(self, digest: Word, data: bytes) -> None:
        if digest not in self._data and len(self._hashes) < _MOST:
            self._data[digest] = data
            insort(self._hashes, digest)

    def note(self, hashing: Effects, memory: bytearray) -> None:
        if hashing.pushed and len(hashing.read) <= _LONGEST:
            self.add(hashing.pushed[0], bytes(memory[hashing.read.start : hashing.read.stop]))

    def recall(self, scenario: Scenario) -> Iterator[None]:
        """Run the calls before the selected one again, for the slots that they left behind."""
        world, budget = starting_world(scenario), _MOST_RECALLED_STEPS
        for call in scenario.calls[: scenario.moment.call]:
            try:
                machine = start(scenario, call, world)
                while machine.outcome is None and machine.position < budget:
                    self._step(machine)
                    yield
            except LimitError:
                return
            if machine.outcome is None:
                return
            world, budget = world_after(machine), budget - machine.position

    def _step(self, machine: Machine) -> None:
        frame = machine.frame
        if frame.message.code[frame.pc] == _KECCAK256:
            self.note(observe_step(machine), frame.memory)
        else:
            machine.run(machine.position + 1)
