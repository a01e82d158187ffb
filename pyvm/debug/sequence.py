"""Runs a scenario's calls one after another, each on the world that the last one left."""

from dataclasses import dataclass

from pyvm.debug.inspection import Inspection
from pyvm.debug.timeline import Work
from pyvm.debug.timeline.failures import Failures, Origin
from pyvm.engine import FastEngine
from pyvm.errors import LimitError
from pyvm.evm.environment import World
from pyvm.evm.frame import Message, Outcome
from pyvm.evm.machine import Machine
from pyvm.evm.words import Word
from pyvm.formats.scenario.model import Call, Scenario
from pyvm.formats.scenario.world import intrinsic_gas_of, start, starting_world, world_after

_STRIDE = 8_192


@dataclass(frozen=True, kw_only=True)
class Ending:
    """What is worth keeping of a call once its machine is gone."""

    call: Call
    message: Message
    outcome: Outcome
    found_code: bool
    steps: int
    pc: int
    instruction: str
    origin: Origin | None  # of its failure
    top: Word | None  # of the stack
    refund: int
    intrinsic_gas: int


class Sequence:
    def __init__(self, scenario: Scenario) -> None:
        self.worlds: list[World] = [starting_world(scenario)]  # before each call
        self.endings: list[Ending] = []
        self.limit: str | None = None
        self.steps = 0  # of the call in hand
        self.scenario = scenario
        self._engine = FastEngine()
        self._machine: Machine | None = None
        self._failures = Failures()

    def inspect(self) -> Inspection:
        """The selected call, once the ones before it have run."""
        return Inspection(self.scenario, self.worlds[self.scenario.moment.call], self._engine)

    def run_first(self, calls: int) -> Work:
        """It can be dropped at any yield, and picks up from there the next time."""
        while len(self.endings) < calls and self.limit is None:
            call = self.scenario.calls[len(self.endings)]
            try:
                machine = self._machine or self._start(call)
                machine.run(machine.position + _STRIDE, exact=False)
            except LimitError as limit:
                self.limit, self._machine = f"Call {len(self.endings) + 1} stops: {limit}", None
                return
            self._machine, self.steps = machine, machine.position
            if machine.outcome:
                self.finish(machine, self._failures)
            yield

    def finish(self, machine: Machine, failures: Failures) -> None:
        """Take a machine that has run the next call to its end."""
        call = self.scenario.calls[len(self.endings)]
        self.endings.append(ending_of(self.scenario, call, machine, failures))
        self.worlds.append(world_after(machine))
        self._machine, self.steps = None, 0

    def _start(self, call: Call) -> Machine:
        self._failures = Failures()
        return start(self.scenario, call, self.worlds[-1], self._engine, self._failures)


def ending_of(scenario: Scenario, call: Call, machine: Machine, failures: Failures) -> Ending:
    frame = machine.frames[0]
    assert frame.outcome is not None
    return Ending(
        call=call,
        message=frame.message,
        outcome=frame.outcome,
        found_code=bool(frame.message.code or machine.precompile_of(frame.message)),
        steps=machine.position,
        pc=frame.pc,
        instruction=machine.code.name_at(frame.pc),
        origin=failures.origin,
        top=frame.stack[-1] if frame.stack else None,
        refund=machine.state.refund,
        intrinsic_gas=intrinsic_gas_of(scenario, call),
    )
