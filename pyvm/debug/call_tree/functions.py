"""Where a call enters and leaves internal functions and modifiers, and with what arguments."""

from collections.abc import Generator, Iterable
from itertools import islice
from typing import NamedTuple

from pyvm.contracts.source.preimages import Preimages
from pyvm.contracts.source.source_map import FrameData
from pyvm.contracts.source.tracker import Activation
from pyvm.contracts.source.values import Budget, Value
from pyvm.debug.analyses.history import History, Location
from pyvm.debug.sentences import short_hex
from pyvm.evm.frame import Frame

_LOCATIONS_PER_YIELD = 2_000
_ARGUMENT = 12, 6, 64  # the budget of each


class Boundary(NamedTuple):
    """From this step on, the functions above `level` have ended, and maybe one has begun."""

    step: int
    level: int  # in the call stack, which counts messages too
    entered: Activation | None
    caller: Activation | None = None  # at the statement that calls it
    location: Location | None = None  # if this is the very step at which it has its arguments


def function_boundaries(history: History) -> Generator[None, None, list[Boundary]]:
    found: list[Boundary] = []
    top = 0
    for count, location in enumerate(history.after(-1)):
        step, visit, _, call = location
        level = call.level + len(visit.calls) - 1
        if level < top or visit.enters:
            top = min(top, level - visit.enters)
            found.append(Boundary(step, top, None))
        for index in range(max(top + 1 - call.level, 0), len(visit.calls)):
            function = visit.calls[index]
            is_message = not index and call.edge.nesting != "jump in"
            if function.name and not (is_message or function.is_stepped_over):
                is_at_head = visit.enters and index == len(visit.calls) - 1
                at_head = location if is_at_head else None
                caller = _caller(location, len(visit.calls) - index)
                found.append(Boundary(step, call.level + index, function, caller, at_head))
        top = level
        if not count % _LOCATIONS_PER_YIELD:
            yield
    return found


def _caller(location: Location, out: int) -> Activation | None:
    """The call stack tells it, since the step before an inlined function may be another line's."""
    callers = islice(location.frames(), out, None)
    own = (one for one in callers if one.is_entry_point or not one.activation.is_stepped_over)
    return next((one.activation for one in own), None)


def arguments_at(location: Location, frame: Frame) -> list[Value]:
    """Read a function's arguments from the frame as it begins, if any of them is certain."""
    data = FrameData(
        location.visit.calls[-1],
        frame,
        location.call.base,
        is_top=True,
        is_entry_point=False,
        has_just_entered=True,
        stack_at_entry=frame.stack.copy,
        stack_at_visit=frame.stack.copy,
        hashed=Preimages(),
        budget=lambda: Budget(*_ARGUMENT),
        name_function=lambda *_: None,
    )
    values = location.source.arguments(data)
    return [] if all(one.note for one in values) else [*map(_kept, values)]


def _kept(value: Value) -> Value:
    """Let go of the frame's memory. Storage is the state's to show, so a pointer gives its slot."""
    if value.stored_at:
        return Value(value.name, value.type, label=f"storage at {short_hex(value.stored_at.slot)}")
    value.read_part, value.parts = None, value.parts and [*map(_kept, value.parts)]
    return value


def count_of(values: Iterable[Value]) -> int:
    """Count them with all their parts."""
    return sum(1 + count_of(one.parts or ()) for one in values)
