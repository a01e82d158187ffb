"""Runs a scenario's calls one after another, each on the world that the last one left."""

from pyvm.contracts.revert_reasons import revert_reason
from pyvm.debug.sentences import count
from pyvm.debug.timeline import Journey
from pyvm.errors import LimitError
from pyvm.evm.bytecode import at_pc
from pyvm.evm.environment import World
from pyvm.evm.machine import Machine
from pyvm.evm.words import address_hex
from pyvm.formats.scenario.model import Call, Scenario
from pyvm.formats.scenario.world import intrinsic_gas_of, start, starting_world, world_after
from pyvm.view.shapes import Json, cut_bytes

_STRIDE = 8_192


class Sequence:
    def __init__(self, scenario: Scenario) -> None:
        self.worlds: list[World] = [starting_world(scenario)]  # before each call
        self.results: list[Json] = []
        self.limit: str | None = None
        self.steps = 0  # of the call in hand
        self._scenario = scenario
        self._machine: Machine | None = None

    def run_first(self, calls: int) -> Journey:
        """It can be dropped at any yield, and picks up from there the next time."""
        while len(self.results) < calls and self.limit is None:
            call = self._scenario.calls[len(self.results)]
            try:
                machine = self._machine or start(self._scenario, call, self.worlds[-1])
                machine.run(machine.position + _STRIDE, exact=False)
            except LimitError as limit:
                self.limit, self._machine = f"Call {len(self.results) + 1} stops: {limit}", None
                return
            self._machine, self.steps = machine, machine.position
            if machine.outcome:
                self.finish(machine)
            yield

    def finish(self, machine: Machine) -> None:
        """Take a machine that has run the next call to its end."""
        call = self._scenario.calls[len(self.results)]
        self.results.append(result_json(self._scenario, call, machine))
        self.worlds.append(world_after(machine))
        self._machine, self.steps = None, 0


def outcome_name(reason: str | None) -> str:
    return {None: "success", "revert": "revert"}.get(reason, "failure")


def result_json(scenario: Scenario, call: Call, machine: Machine) -> Json:
    frame, outcome = machine.frames[0], machine.outcome
    assert outcome is not None
    size = count(len(outcome.output), "byte")
    created = address_hex(frame.message.address) if outcome.success and call.to is None else None
    if outcome.reason == "revert":
        message = f"Reverted with {size if outcome.output else 'no data'} {at_pc(frame.pc)}"
    elif outcome.error:
        message = outcome.error[0].upper() + outcome.error[1:]
    elif created:
        message = f"Deployed {size} of code"
    elif not frame.message.code and not machine.precompile_of(frame.message):
        message = "The account has no code, so nothing ran"
    else:
        message = f"Returned {size}" if outcome.output else "Stopped with no output"
    failure = None
    if outcome.reason and machine.position:
        name = machine.code.name_at(frame.pc)
        failure = {"step": machine.position - 1, "pc": frame.pc, "name": name}
    return {
        "outcome": outcome_name(outcome.reason),
        "message": message,
        "reason": revert_reason(outcome.output) if outcome.reason else None,
        "output": cut_bytes(outcome.output),
        "top": hex(frame.stack[-1]) if frame.stack else None,
        "gasUsed": str(call.gas - outcome.gas_left),
        "intrinsicGas": str(intrinsic_gas_of(scenario, call)),
        "refund": str(machine.state.refund),
        "created": created,
        "failure": failure,
    }
