"""The call stack, its variables, a failure's stack trace and gas by function."""

from collections.abc import Callable
from itertools import islice

from pyvm.contracts.source.values import Value
from pyvm.debug.analyses.history import SourceFrame
from pyvm.debug.analyses.stack_trace import stack_trace
from pyvm.debug.call_stack import stack_frame
from pyvm.debug.inspection import Inspection, Snapshot
from pyvm.debug.variables.scope import Scope
from pyvm.evm.words import address_hex
from pyvm.view.panels.solidity_shapes import (
    FunctionRow,
    SolidityView,
    StackTraceView,
    ToOrigin,
    VariableRow,
)
from pyvm.view.shapes import source_range

_MOST_FRAMES = 100


def solidity_view(snapshot: Snapshot) -> SolidityView:
    inspection, position, ending = snapshot.inspection, snapshot.machine.position, snapshot.ending
    location = inspection.location(position)
    rows = [_row(inspection, one) for one in islice(location.frames(), _MOST_FRAMES)]
    view: SolidityView = {
        "functions": rows,
        "omitted": location.level + 1 - len(rows),
        "variables": variable_rows(inspection, position, 0, is_long=False),
        "trace": _trace(inspection) if ending and not ending.outcome.success else None,
    }
    inspection.timeline.seek(position)  # a trace may have had to look back
    return view


def _trace(inspection: Inspection) -> StackTraceView:
    trace = stack_trace(inspection)
    rows, step = [], trace.step
    for frame in reversed(trace.frames[-_MOST_FRAMES:]):
        rows.append(_row(inspection, frame))
        rows[-1]["step"], step = step, frame.called_at
    return {"cause": trace.cause, "functions": rows, "omitted": len(trace.frames) - len(rows)}


def variable_rows(
    inspection: Inspection, position: int, out: int, is_long: bool
) -> list[VariableRow]:
    """Give the variables of the function that is `out` callers from the innermost."""
    scope = Scope(inspection, position, out, (5_000, 500, 4_096) if is_long else (60, 16, 128))
    is_running = scope.data.frame is inspection.timeline.machine.frame
    address = address_hex(scope.data.frame.message.address)

    def origin(value: Value) -> ToOrigin | None:
        match value.origin:
            case ("storage" | "transient" as place, slot):
                is_transient = place == "transient"
                return {
                    "to": "slotOrigin",
                    "address": address,
                    "slot": hex(slot),
                    "transient": is_transient,
                }
            case ("stack", at) if is_running:
                return {"to": "stackOrigin", "index": at}
            case ("memory", at) if is_running:
                return {"to": "memoryOrigin", "offset": at + 31}
        return None

    variables = scope.variables()
    rows = (variable_row(value, inspection, origin, is_long) for _, value in variables)
    return [row | {"group": group} for row, (group, _) in zip(rows, variables, strict=True)]


def variable_row(
    value: Value,
    inspection: Inspection,
    origin: Callable[[Value], ToOrigin | None] | None = None,
    is_long: bool = False,
) -> VariableRow:
    name = f"[{value.key.text(inspection.address_text)}]" if value.key else value.name
    shown: VariableRow = {
        "name": name,
        "type": value.type.label,
        "value": value.text(inspection.address_text),
    }
    if value.note:
        shown["unknown"] = True
    if (whole := value.text(address_hex)) != shown["value"]:
        shown["whole"] = whole
    if value.parts:
        shown["parts"] = [variable_row(part, inspection, origin, is_long) for part in value.parts]
    if value.is_cut and not is_long:
        shown["cut"] = True
    if origin and (move := origin(value)):
        shown["origin"] = move
    return shown


def _row(inspection: Inspection, frame: SourceFrame) -> FunctionRow:
    activation, named = frame.activation, stack_frame(frame.activation, inspection.sources)
    is_named = named.contract or named.function
    row: FunctionRow = {
        "name": named.name if is_named else inspection.address_text(frame.call.address),
        "level": frame.level,
        "file": named.file,
        "source": source_range(activation.site) if activation.site and named.file else None,
    }
    if activation.definition:
        row["definition"] = source_range(activation.definition)
    if frame.source.lacking:
        row["lacking"] = frame.source.lacking
    if named.candidates:
        row["candidates"] = named.others
    if named.is_guess:
        row["guess"] = True
    if activation.is_modifier:
        row["modifier"] = True
    return row
