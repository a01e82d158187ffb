"""One call of a scenario: ready to start, and as it ended."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from pyvm import limits
from pyvm.evm.environment import World
from pyvm.evm.frame import Message, Outcome
from pyvm.evm.interceptor import Interceptor, Wrap
from pyvm.evm.interpreter import Interpreter
from pyvm.evm.machine import Machine, Observer
from pyvm.evm.words import Word
from pyvm.execution.console import Console
from pyvm.execution.failures import Failures
from pyvm.execution.origins import FailureOrigin
from pyvm.execution.world import intrinsic_gas_of, receipt_of, start, starting_world, world_after
from pyvm.scenario.deployments import absent_recipient
from pyvm.scenario.model import Call, Scenario

if TYPE_CHECKING:
    from pyvm.cheats.start import CheatMemory
    from pyvm.execution.debug_build.real_call import RealCall


def is_empty_call(message: Message, found_code: bool) -> bool:
    """Say whether a call was meant to run code, and found none. The EVM lets it succeed."""
    only_pays = message.value and not message.data
    return not (found_code or message.creates or only_pays)


@dataclass(frozen=True, kw_only=True)
class CallResult:
    """How a call ended. It is small, so that one can be kept for each of many calls."""

    call: Call
    message: Message
    outcome: Outcome
    found_code: bool
    absent: str | None  # why the deployment that it goes to is not there
    steps: int
    pc: int
    origin: FailureOrigin | None  # of its failure, if that was observed
    top: Word | None  # of the stack
    refund: int
    intrinsic_gas: int
    transaction_gas: int | None  # of a whole transaction, as its receipt gives it

    @property
    def nothing_ran(self) -> str | None:
        """Why a call that succeeded has not done what was meant."""
        if (
            self.outcome.success
            and not self.absent
            and is_empty_call(self.message, self.found_code)
        ):
            return "The account has no code, so nothing ran"
        return self.absent

    @property
    def gas_used(self) -> int:
        return self.message.gas - self.outcome.gas_left


def _as_it_is(interceptor: Interceptor) -> Interceptor:
    return interceptor


@dataclass(frozen=True)
class PreparedCall:
    """A scenario's call, with all that the calls before it have left. It can be run many times."""

    scenario: Scenario
    index: int
    world: World
    engine: Interpreter
    cheats: "CheatMemory | None" = None  # in a Foundry test
    preimages: dict[Word, bytes] = field(default_factory=dict)  # shared by a series of calls

    @classmethod
    def first(cls, scenario: Scenario, engine: Interpreter) -> "PreparedCall":
        world = starting_world(scenario)
        if scenario.test is None:
            return cls(scenario, 0, world, engine)
        from pyvm.cheats.start import Outside, beginning

        cheats, world = beginning(Outside(scenario), world)
        return cls(scenario, 0, world, engine, cheats)

    @property
    def call(self) -> Call:
        return self.scenario.calls[self.index]

    def selected(self) -> Scenario:
        """Give the scenario, opening at this call's first step."""
        return replace(self.scenario, moment=replace(self.scenario.moment, call=self.index, step=0))

    def start(self, observer: Observer | None = None, engine: Interpreter | None = None) -> Machine:
        """Give a new machine, at the call's first step."""
        wrap = self.real.with_stand_ins if self.runs_debug_code else _as_it_is
        return self._start(observer, engine or self.engine, wrap)

    @property
    def runs_debug_code(self) -> bool:
        """With the debug build on, a call still runs its real code if none could be made."""
        return self.scenario.debug_build and self.real.has_stand_ins

    @cached_property
    def real(self) -> "RealCall":
        """The call as the real code runs it, even if the scenario's debug build is on."""
        from pyvm.execution.debug_build.real_call import RealCall

        return RealCall(
            self.scenario, lambda observer: self._start(observer, self.engine, _as_it_is)
        )

    def _start(self, observer: Observer | None, engine: Interpreter, wrap: Wrap) -> Machine:
        if self.cheats:
            return self.cheats.start(self.call, self.world, engine, observer, Console(), wrap)
        return start(self.scenario, self.call, self.world, engine, observer, wrap)

    def following(self, machine: Machine) -> "PreparedCall":
        """Give the next call, with what this one's machine has left."""
        if self.runs_debug_code:
            self.keep_preimages(machine)
            machine = self.real.machine  # whatever the debug build did
        self.keep_preimages(machine)
        cheats = self.cheats.after(machine) if self.cheats else None
        return replace(self, index=self.index + 1, world=world_after(machine), cheats=cheats)

    def keep_preimages(self, machine: Machine) -> None:
        if len(self.preimages) < limits.PREIMAGES:
            self.preimages.update(machine.state.preimages)

    def result(self, machine: Machine, failures: Failures | None = None) -> CallResult:
        """Sum up a machine that has run this call to its end, observed by `failures`."""
        frame, absent = machine.frames[0], None
        assert frame.outcome is not None
        found_code = bool(frame.message.code or machine.precompile_of(frame.message))
        if not found_code and frame.outcome.success:
            absent = absent_recipient(self.scenario, self.index, self.world)
        receipt = receipt_of(machine)
        # From Amsterdam, a transaction that makes its recipient's account pays for that on top.
        recipient_gas = frame.message.state_gas if frame.outcome.success else 0
        return CallResult(
            call=self.call,
            message=frame.message,
            outcome=frame.outcome,
            found_code=found_code,
            absent=absent,
            steps=machine.position,
            pc=frame.pc,
            origin=failures.origin(self.start, machine) if failures else None,
            top=frame.stack[-1] if frame.stack else None,
            refund=machine.state.refund,
            intrinsic_gas=intrinsic_gas_of(self.scenario, self.call) + recipient_gas,
            transaction_gas=receipt.gas_used if receipt else None,
        )
