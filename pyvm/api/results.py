"""The values of a public result. `debugger.Result` adds the ways to open its call again."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from pyvm.debug.call_stack import StackFrame, stack_frame
from pyvm.debug.decoding import Decoding
from pyvm.debug.inspection import Inspection
from pyvm.debug.source_maps import SourceMaps
from pyvm.errors import InputError
from pyvm.evm.frame import Message, Outcome
from pyvm.evm.machine import Machine
from pyvm.evm.state import Log
from pyvm.evm.state_gas import state_gas_used
from pyvm.execution.calls import PreparedCall
from pyvm.execution.edits import edits
from pyvm.execution.receipts import matches_receipt
from pyvm.execution.world import receipt_of

if TYPE_CHECKING:
    from pyvm.contracts.abi import Item

_BYTES_SHOWN = 36


@dataclass(frozen=True, kw_only=True)
class Event:
    name: str
    args: dict[str, Any]  # by name, or by position as "0", "1" where the ABI has none
    address: str  # checksummed


class _Details:
    """Works out what few callers ask for. A copy has the answers, but not the state behind them."""

    def __init__(self, prepared: PreparedCall, machine: Machine, decoding: Decoding) -> None:
        self._prepared: PreparedCall | None = prepared
        self._decoding = decoding
        self._logs = [(log, machine.state.code(log.address)) for log in machine.state.logs.values()]
        self._has_failed = bool(machine.outcome and not machine.outcome.success)

    @property
    def prepared(self) -> PreparedCall:
        if self._prepared is None:
            raise InputError("this result is a copy, which does not hold the state that it ran on")
        return self._prepared

    @cached_property
    def events(self) -> list[Event]:
        return [event for log, code in self._logs if (event := _event(self._decoding, log, code))]

    @cached_property
    def failure(self) -> tuple[str | None, list[StackFrame]]:
        """The cause and the stack trace."""
        if not (self._has_failed and self.prepared.scenario.artifacts):
            return None, []
        from pyvm.debug.analyses.stack_trace import stack_trace

        inspection = Inspection(self.prepared, self._decoding.table)
        trace = stack_trace(inspection)
        if any(one.activation.is_guess and one.source.lacking for one in trace.frames):
            from pyvm.api.recompiling import with_local_symbols

            known = replace(self.prepared, scenario=with_local_symbols(self.prepared.scenario))
            inspection = Inspection(known, self._decoding.table)
            trace = stack_trace(inspection)
        return trace.cause, [
            stack_frame(one.activation, inspection.sources) for one in trace.frames
        ]

    def __getstate__(self) -> dict[str, object]:
        return {"events": self.events, "failure": self.failure, "_prepared": None}


@dataclass(frozen=True, kw_only=True)
class ResultValues:
    """Two results are equal if the EVM did the same, whatever ABI or receipt came with them."""

    success: bool
    error: str | None
    output: bytes
    gas_used: int  # by the code alone: `intrinsic_gas` and `refund` are not counted in
    state_gas: int  # the part of `gas_used` that pays for new state, from Amsterdam
    intrinsic_gas: int
    refund: int  # before the cap that a transaction puts on it
    transaction_gas: int | None  # of a whole transaction, as its receipt gives it
    steps: int
    stack: list[int]  # bottom first
    memory: bytes
    storage: Mapping[int, int]  # the called account's slots that are not zero
    logs: list[Log]
    # By the ABIs and signatures that came with the code. Nothing here is a guess.
    function: str | None = field(compare=False)  # "transfer(address,uint256)"
    returned: Any = field(compare=False)  # None for no value, the value, or a tuple of several
    matches_receipt: bool | None = field(compare=False)  # False if it was edited
    edits: list[str] = field(compare=False)  # to a run from a chain
    fees: dict[str, int] = field(compare=False)  # of a whole transaction, in wei
    _details: _Details = field(compare=False, repr=False)

    @classmethod
    def of(
        cls,
        prepared: PreparedCall,
        machine: Machine,
        decoding: Decoding | None = None,
        *,
        function: "Item | None" = None,
        storage: Mapping[int, int] | None = None,
        **more: Any,
    ) -> Self:
        """Read a machine at its end. Results of one scenario can share a `decoding`.

        A caller may know the function, and have a view of the storage that spares a copy.
        """
        ended, frame, state = prepared.result(machine), machine.frames[0], machine.state
        decoding = decoding or Decoding(
            prepared.scenario, SourceMaps(prepared.scenario).artifact_of
        )
        receipt = receipt_of(machine)
        function, values = _returned(ended.message, ended.outcome, decoding, function)
        return cls(
            success=ended.outcome.success,
            error=ended.outcome.error,
            output=ended.outcome.output,
            gas_used=ended.gas_used,
            state_gas=state_gas_used(machine.frames),
            intrinsic_gas=ended.intrinsic_gas,
            refund=ended.refund,
            transaction_gas=ended.transaction_gas,
            steps=ended.steps,
            stack=list(frame.stack),
            memory=bytes(frame.memory),
            storage=state.storage_of(frame.message.address) if storage is None else storage,
            logs=receipt.logs if receipt else list(state.logs.values()),
            function=function.signature if function else None,
            returned=values if len(values) > 1 else next(iter(values), None),
            matches_receipt=matches_receipt(prepared.call, machine, prepared.scenario),
            edits=edits(prepared.scenario),
            fees={fee.name: fee.amount for fee in receipt.fees} if receipt else {},
            _details=_Details(prepared, machine, decoding),
            **more,
        )

    @property
    def events(self) -> list[Event]:
        """The logs that an ABI explains."""
        return self._details.events

    @property
    def stack_trace(self) -> list[StackFrame]:
        """A failure's frames in code that has an artifact, outermost first. It runs again."""
        return self._details.failure[1]

    @property
    def cause(self) -> str | None:
        """Why it failed, in words: "transfer is not payable, but was sent 1 wei"."""
        return self._details.failure[0] or self.error

    def __eq__(self, other: object) -> bool:
        if isinstance(other, ResultValues):
            names = (one.name for one in fields(self) if one.compare)
            return all(getattr(self, name) == getattr(other, name) for name in names)
        if other is not None:  # or `assert token.totalSupply() != 0` would always pass
            self._refuse_use_as_value()
        return NotImplemented

    def _refuse_use_as_value(self) -> None:
        if self.returned is not None:
            raise TypeError(f"a result is not the value that {self.function} gave; use .returned")

    def _brief(self) -> str:
        parts = [self.error or "success", f"{self.gas_used:,} gas"]
        if self.returned is not None:
            parts.append(f"returned {self.returned!r}")
        elif self.output:
            more = "…" * (len(self.output) > _BYTES_SHOWN)
            parts.append(f"output 0x{self.output[:_BYTES_SHOWN].hex()}{more}")
        if self.events:
            parts.append(f"events {', '.join(event.name for event in self.events)}")
        subject = f"Result of {self.function}" if self.function else "Result"
        return f"<{subject}: {'; '.join(parts)}>"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"storage": dict(self.storage)}  # a view would bring its whole world


def _returned(
    message: Message, outcome: Outcome, decoding: Decoding, function: "Item | None"
) -> "tuple[Item | None, tuple[object, ...]]":
    """Give the function and its results, as far as they are certain."""
    if function is None:
        called = decoding.call(message)
        output = decoding.outcome(message, outcome) if outcome.success else None
        values = output.data.python() if output and output.is_certain else ()
        return called.item if called and not called.is_guess else None, values
    from pyvm.contracts.abi import decode

    decoded = decode(function.outputs or (), outcome.output)
    return function, decoded.python() if outcome.success and decoded.is_reliable else ()


def _event(decoding: Decoding, log: Log, code: bytes) -> Event | None:
    found = decoding.event(log, code)
    if found is None or not found.is_certain:
        return None
    from pyvm.contracts.abi import checksummed

    names = (one.name or str(index) for index, one in enumerate(found.item.inputs))
    args = dict(zip(names, found.data.python(), strict=True))
    return Event(name=found.item.name, args=args, address=checksummed(log.address))
