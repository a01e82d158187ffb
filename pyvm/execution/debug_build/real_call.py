"""The real run of a call whose debug build is on show, and whether the two do the same."""

from collections.abc import Callable, Generator
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from pyvm.contracts.model import DebugCode
from pyvm.errors import InputError, OutOfGas
from pyvm.evm.interceptor import Interceptor
from pyvm.evm.machine import Machine, Observer
from pyvm.evm.words import address_hex
from pyvm.execution.debug_build.effects import Effect, EffectRecorder
from pyvm.execution.debug_build.stand_ins import DebugCodes, RealRun, StandIns
from pyvm.scenario.model import Scenario

MOST_STEPS = 5_000_000  # of the real call, which has to end before its debug build can begin
_MOST_DEBUG_STEPS = 10 * MOST_STEPS
_STRIDE = 50_000


class Check(NamedTuple):
    is_same: bool | None  # None if that is not known
    sentence: str
    step: int | None = None  # of the debug build, by which the two have parted


class RealCall:
    def __init__(self, scenario: Scenario, start: Callable[[Observer], Machine]) -> None:
        self._scenario, self.effects = scenario, EffectRecorder()
        self.problem: str | None = None
        self.machine = start(self.effects)
        try:
            self.machine.run(MOST_STEPS)
            if self.machine.outcome is None:
                self.problem = f"it does not end within {MOST_STEPS:,} steps"
        except InputError as error:
            self.problem = error.cause

    @cached_property
    def _codes(self) -> DebugCodes:
        return DebugCodes(self._scenario.artifacts, self._scenario.fork)

    @cached_property
    def has_stand_ins(self) -> bool:
        """Whether debug code stands in for any of the code that it runs."""
        return not self.problem and any(not one.error for one in self._builds)

    def with_stand_ins(self, inner: Interceptor) -> Interceptor:
        return StandIns(inner, self._codes, RealRun(self.effects, self.machine.state.refund))

    def check(self, start: Callable[[Observer], Machine]) -> Generator[None, None, Check]:
        """Runs the debug build, and compares its calls, logs, writes and results with these."""
        if self.problem:
            return Check(None, f"This call runs the real code, since {self.problem}.")
        if self._builds and not self.has_stand_ins:
            return Check(None, "This call runs the real code, since it has no debug build.")
        own = EffectRecorder()
        machine, stop = start(own), None
        try:
            while machine.outcome is None and machine.position < _MOST_DEBUG_STEPS:
                machine.run(machine.position + _STRIDE)
                yield
        except InputError as error:
            stop = error.cause
        for real, debug in zip_longest(self.effects.listed, own.listed):
            if debug is None:
                stop = stop or f"it does not end within {_MOST_DEBUG_STEPS:,} steps"
                return Check(None, f"The debug build stops early: {stop}.", machine.position)
            if real is None or real[:2] != debug[:2]:
                sentence = f"The debug build parts from the real run: {_difference(real, debug)}."
                return Check(False, sentence, max(debug.step - 1, 0))
        return Check(True, "The debug build makes the same calls, logs, writes and result.")

    @cached_property
    def _builds(self) -> list[DebugCode]:
        codes = {one.message.code for alike in self.effects.messages.values() for one in alike}
        matches = filter(None, map(self._codes.sources.source_match_of, codes))
        return [match.artifact.debug for match in matches if match.artifact.debug]


def _difference(real: Effect | None, debug: Effect) -> str:
    theirs, ours = _described(real) if real else "has ended", _described(debug)
    if theirs != ours:
        return f"it {ours}, where the real one {theirs}"
    return f"it {ours} too, but with other {'values' if debug.kind == 'writes' else 'data'}"


def _described(effect: Effect) -> str:
    match effect.kind, effect.content:
        case "call", (kind, _, address, *_):
            return f"{'creates' if kind.startswith('CREATE') else 'calls'} {address_hex(address)}"
        case "writes", _:
            return "writes to storage"
        case "result", (reason, _):
            endings = {None: "returns", "revert": "reverts", OutOfGas.reason: "runs out of gas"}
            return endings.get(reason, f"fails ({reason})")
    return "emits a log"
