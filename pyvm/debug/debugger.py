"""The public ways to run code: to its end, or a step at a time."""

from functools import partial

from pyvm.debug.results import Result, Step, result_of, step_of
from pyvm.debug.steps import Effects, observe_step
from pyvm.debug.timeline import Timeline, Work, finish
from pyvm.engine import FastEngine
from pyvm.errors import InputError
from pyvm.evm.frame import Frame
from pyvm.evm.machine import Stops
from pyvm.formats.scenario import scenario_from
from pyvm.formats.scenario.opening import warn_of_skipped_constructor
from pyvm.formats.scenario.world import start, world_before


def run(
    code: bytes | str,
    *,
    calldata: bytes | str | None = None,
    value: int | str | None = None,
    gas: int | str | None = None,
    fork: str | None = None,
) -> Result:
    """Run code as one message call: by default with no calldata or value, 30,000,000 gas, on Osaka.

    `code` is bytes, or text in any pasted form. A link or a scenario brings its own settings, which
    the keywords override: they change its last call, which gives the result.
    Bad input raises InputError.
    """
    scenario = scenario_from(
        code,
        calldata=calldata,
        value=value,
        gas=gas,
        fork=fork,
        reports_last=True,
        on_reading=warn_of_skipped_constructor,
    )
    call = scenario.calls[-1]
    machine = start(scenario, call, world_before(scenario, len(scenario.calls) - 1))
    machine.run()
    return result_of(scenario, call, machine)


class Debugger:
    """A run that moves forwards and backwards. It takes the same arguments as `run`."""

    def __init__(
        self,
        code: bytes | str,
        *,
        calldata: bytes | str | None = None,
        value: int | str | None = None,
        gas: int | str | None = None,
        fork: str | None = None,
    ) -> None:
        scenario = scenario_from(code, calldata=calldata, value=value, gas=gas, fork=fork)
        self._scenario, self._call = scenario, scenario.calls[scenario.moment.call]
        world = world_before(scenario, scenario.moment.call)
        self._timeline = Timeline(partial(start, scenario, self._call, world, FastEngine()))
        self._code = self._frame.message.code
        self.breakpoints: set[int] = set()
        """The pcs, in the outermost code, before which `run`, `step_over` and `step_out` stop."""

    def step(self) -> Step | None:
        """Run one instruction, and say what it did. None once the run is done."""
        taken: list[Effects] = []
        if not self.done and not self._timeline.take(lambda m: taken.append(observe_step(m))):
            self._raise_at_limit()
        return step_of(taken[0]) if taken else None

    def back(self) -> None:
        self._timeline.seek(max(self.position - 1, 0))

    def seek(self, position: int) -> None:
        """Go to this position, or to the end if that comes sooner."""
        if not isinstance(position, int) or position < 0:
            raise InputError(f"a position is a whole number from 0, not {position!r}")
        if self._timeline.seek(position).position < position:
            self._raise_at_limit()

    def step_over(self) -> None:
        """Step, and if that enters a call, run until it is back."""
        self._go(self._timeline.proceed(self._stops(), floor=self.depth + 2))

    def step_out(self) -> None:
        """Run until the current frame has ended."""
        self._go(self._timeline.proceed(self._stops(), floor=self.depth + 1))

    def run(self) -> Result | None:
        """Run to the next breakpoint, or else to the end and give the result."""
        self._go(self._timeline.proceed(self._stops()))
        return self.result

    @property
    def position(self) -> int:
        """Instructions executed so far, over all frames."""
        return self._timeline.machine.position

    @property
    def done(self) -> bool:
        return self._timeline.machine.outcome is not None

    @property
    def result(self) -> Result | None:
        return result_of(self._scenario, self._call, self._timeline.machine) if self.done else None

    @property
    def pc(self) -> int:
        return self._frame.pc

    @property
    def stack(self) -> list[int]:
        """Bottom first."""
        return list(self._frame.stack)

    @property
    def memory(self) -> bytes:
        return bytes(self._frame.memory)

    @property
    def storage(self) -> dict[int, int]:
        """The current account's slots that are not zero."""
        return self._frame.state.storage_of(self._frame.message.address)

    @property
    def gas(self) -> int:
        """What the current frame has left."""
        return self._frame.gas_left

    @property
    def depth(self) -> int:
        """0 in the outermost frame."""
        return len(self._timeline.machine.frames) - 1

    @property
    def _frame(self) -> Frame:
        return self._timeline.machine.frame

    def _stops(self) -> Stops:
        return {self._code: frozenset(self.breakpoints)} if self.breakpoints else {}

    def _go(self, work: Work) -> None:
        finish(work)
        if self.position == self._timeline.end:
            self._raise_at_limit()

    def _raise_at_limit(self) -> None:
        if self._timeline.limit:
            raise self._timeline.limit
