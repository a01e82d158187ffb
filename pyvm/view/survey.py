"""What is known of the whole run. It is gathered a little at a time, while the page is idle."""

from itertools import islice

from pyvm.debug.places import EDITOR
from pyvm.debug.timeline import Journey
from pyvm.evm.environment import World
from pyvm.evm.words import address_hex
from pyvm.view.inspection import Inspection
from pyvm.view.profile import Profile
from pyvm.view.sequence import Sequence
from pyvm.view.shapes import Json

# An endless loop with plenty of gas must not keep a laptop busy unasked.
MOST_UNASKED_STEPS = 30_000_000
_MOST_CONTRACTS = 100


def survey_work(inspection: Inspection, sequence: Sequence) -> Journey:
    """It can be dropped at any yield, and picks up from there the next time."""
    timeline, scenario = inspection.timeline, inspection.scenario
    if timeline.end is None and timeline.frontier < MOST_UNASKED_STEPS:
        yield from timeline.travel(MOST_UNASKED_STEPS)
    if timeline.end is not None and not timeline.limit:
        if len(sequence.results) == scenario.moment.call:
            sequence.finish(timeline.seek(timeline.end))
        for _ in sequence.run_first(len(scenario.calls)):
            if sequence.steps > MOST_UNASKED_STEPS:
                break
            yield
    for _ in inspection.profile.work:  # not `yield from`, which would close it when dropped
        yield


def survey_json(inspection: Inspection | None, sequence: Sequence, calls: int, more: bool) -> Json:
    results = sequence.results + [None] * (calls - len(sequence.results))
    survey: Json = {"more": more, "steps": 0, "complete": False, "profiled": 0, "results": results}
    if inspection is None:
        return survey | {"marks": [], "gasByOpcode": [], "gasByLine": [], "contracts": []}
    timeline, profile = inspection.timeline, inspection.profile
    marks = profile.marks()
    outcome = timeline.calls.records[0].outcome
    if outcome and outcome.reason and timeline.frontier > profile.steps:
        marks.append((timeline.frontier - 1, "failure"))
    return {
        **survey,
        "steps": timeline.frontier,
        "complete": timeline.end is not None,
        "profiled": profile.steps,
        "marks": [{"step": step, "kind": kind} for step, kind in marks],
        "contracts": _contracts(inspection, sequence.worlds[-1]),
        **_gas(profile),
    }


def _contracts(inspection: Inspection, world: World) -> list[Json]:
    with_code = ((address, account.code) for address, account in world.items() if account.code)
    return [
        {"address": address_hex(address), "label": inspection.label_of(code)}
        for address, code in islice(with_code, _MOST_CONTRACTS)
    ]


def _gas(profile: Profile) -> Json:
    dearest_first = sorted(profile.gas_by_name.items(), key=lambda entry: -entry[1])
    return {
        "gasByOpcode": [
            {"name": name, "runs": profile.runs_by_name[name], "gas": str(gas)}
            for name, gas in dearest_first
        ],
        "gasByLine": [
            {"file": None if file == EDITOR else file, "line": line, "gas": str(gas)}
            for (file, line), gas in profile.gas_by_line.items()
        ],
    }
