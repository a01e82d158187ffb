"""Gathers what a run hashes, and what the calls before it hashed."""

from collections.abc import Iterator

from pyvm.contracts.source import preimages
from pyvm.debug.steps import Effects, observe_step
from pyvm.errors import LimitError
from pyvm.evm.interpreter import Interpreter
from pyvm.evm.machine import Machine
from pyvm.formats.scenario.model import Scenario
from pyvm.formats.scenario.world import start, starting_world, world_after

_LONGEST = 256
_MOST_RECALLED_STEPS = 1_000_000
_KECCAK256 = 0x20


class Preimages(preimages.Preimages):
    def note(self, hashing: Effects, memory: bytearray) -> None:
        if hashing.pushed and len(hashing.read) <= _LONGEST:
            self.add(hashing.pushed[0], bytes(memory[hashing.read.start : hashing.read.stop]))

    def recall(self, scenario: Scenario, engine: Interpreter) -> Iterator[None]:
        """Run the calls before the selected one again, for the slots that they left behind."""
        world, budget = starting_world(scenario), _MOST_RECALLED_STEPS
        for call in scenario.calls[: scenario.moment.call]:
            try:
                machine = start(scenario, call, world, engine)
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
