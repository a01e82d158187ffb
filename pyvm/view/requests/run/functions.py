"""The requests about a run's functions."""

from typing import TypedDict

from pyvm.debug.analyses.profile import GasNode
from pyvm.view.panels.solidity import variable_rows
from pyvm.view.panels.solidity_shapes import VariableRow
from pyvm.view.requests.run.running import run_of
from pyvm.view.session import Session

_MOST_BARS = 1_000
_MOST_LEVELS = 64


class Variables(TypedDict):
    position: int
    rows: list[VariableRow]


class GasBar(TypedDict):
    """All the calls of one function by way of the same callers."""

    name: str
    level: int
    offset: int  # the gas of the bars to its left
    gas: int  # with that of what it calls
    own: int
    calls: int
    step: int  # at which the first began


class FlameGraph(TypedDict):
    bars: list[GasBar]  # each before those that it calls
    steps: int  # the first steps, which it covers
    complete: bool


def variables(session: Session, index: int, long: bool) -> Variables:
    """List the variables of the function that is `index` callers out from the innermost."""
    run = run_of(session)
    debugger = run.debugger
    if debugger is None or run.move:
        return {"position": -1, "rows": []}
    inspection, position = debugger.inspection, debugger.position
    is_there = 0 <= index <= inspection.location(position).level
    rows = variable_rows(inspection, position, index, long) if is_there else []
    return {"position": position, "rows": rows}


def flame_graph(session: Session) -> FlameGraph:
    """Give the gas by function, for as much of the run as the profile has covered."""
    debugger = run_of(session).debugger
    if debugger is None or debugger.inspection.prepared.runs_debug_code:
        return {"bars": [], "steps": 0, "complete": False}
    profile, timeline = debugger.inspection.profile, debugger.inspection.timeline
    totals = profile.functions.totals()
    waiting: list[tuple[GasNode, int, int]] = [(profile.functions, -1, 0)]
    bars: list[GasBar] = []
    for node, level, offset in waiting:  # level by level, so that a cut leaves out the innermost
        for callee in node.callees.values():
            if totals[callee] > 0 and len(bars) < _MOST_BARS and level + 1 < _MOST_LEVELS:
                waiting.append((callee, level + 1, offset))
                bars.append(
                    GasBar(
                        name=callee.name,
                        level=level + 1,
                        offset=offset,
                        gas=totals[callee],
                        own=callee.own_gas,
                        calls=callee.calls,
                        step=callee.first,
                    )
                )
                offset += totals[callee]
    return {"bars": bars, "steps": profile.steps, "complete": profile.steps == timeline.end}
