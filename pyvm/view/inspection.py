"""Everything that is known about one call of a scenario, from which any of its views is drawn."""

from functools import lru_cache, partial

from pyvm import crypto
from pyvm.bytecode import Bytecode
from pyvm.environment import World
from pyvm.machine import Machine
from pyvm.scenario.model import Scenario
from pyvm.scenario.world import start
from pyvm.steps import Effects, observe_step
from pyvm.timeline import Timeline
from pyvm.view.listing import Listing
from pyvm.view.profile import Profile
from pyvm.view.sources import Sources

_REMEMBERED_STEPS = 8


class Inspection:
    def __init__(self, scenario: Scenario, world: World) -> None:
        self.scenario = scenario
        self.call = scenario.calls[scenario.moment.call]
        self.start = partial(start, scenario, self.call, world, "auto")
        self.timeline = Timeline(self.start)
        self.profile = Profile(self.start())
        self.sources = Sources(scenario)
        self.listing_of = lru_cache(16)(lambda code: Listing(Bytecode(code, scenario.fork)))
        self.name_of = lru_cache(256)(self._name_of)
        self._effects: dict[int, Effects] = {}

    def effects(self, position: int) -> Effects | None:
        """Of the step from this position. Working them out leaves the machine just after it."""
        if position not in self._effects and 0 <= position != self.timeline.end:
            if len(self._effects) >= _REMEMBERED_STEPS:
                del self._effects[next(iter(self._effects))]
            if self.timeline.seek(position).outcome is None:
                self.timeline.take(self._remember_step)
        return self._effects.get(position)

    def label_of(self, code: bytes) -> str | None:
        artifact = self.sources.artifact_of(code)
        return artifact.name if artifact else None

    def _remember_step(self, machine: Machine) -> None:
        effects = observe_step(machine)
        self._effects[effects.position] = effects

    def _name_of(self, code: bytes) -> str:
        """What a breakpoint calls this code."""
        return "program" if code == self.scenario.program.code else crypto.keccak256(code)[:8].hex()
