"""What is known of the whole run. It is gathered a little at a time, while the page is idle."""

from contextlib import suppress
from itertools import islice
from typing import Literal, NotRequired, TypedDict, get_args

from pyvm.contracts.source.place import EDITOR, Line
from pyvm.debug.analyses.marks import MarkKind
from pyvm.debug.inspection import Inspection
from pyvm.errors import InputError
from pyvm.evm.environment import World
from pyvm.evm.words import Address, address_hex
from pyvm.execution.runner import Runner
from pyvm.scenario.model import Scenario
from pyvm.view.panels.results import RunResult, run_result
from pyvm.view.shapes import Amount, Hex

_MOST_CONTRACTS = 100
_FILLS = dict.fromkeys(("SLOAD", "SSTORE", "TLOAD", "TSTORE"), "storage")

FilledList = Literal["memory", "returnData", "storage", "logs"]


class Mark(TypedDict):
    step: int
    kind: MarkKind


class OpcodeGas(TypedDict):
    name: str
    runs: int
    gas: Amount


class LineGas(TypedDict):
    file: int | None
    line: int
    gas: Amount
    withCallees: NotRequired[Amount]  # of a line that calls a function or a contract


class ContractRow(TypedDict):
    address: Hex
    label: str | None
    implementation: NotRequired[str]  # of a proxy, the label of the code behind it


class Profile(TypedDict):
    """What is known of the whole run. It fills in while the page is idle."""

    more: bool  # whether another `profile` request would learn more
    steps: int  # known to exist; all of them once `complete`
    complete: bool
    profiled: int  # the first steps, which marks, heat and the figures below cover
    marks: list[Mark]  # at most a few hundred, spread over the run
    gasByOpcode: list[OpcodeGas]  # dearest first; a call leaves out what the callee's steps used
    gasByLine: list[LineGas]  # a call to code without lines counts for the line that makes it
    gasOnNoLine: Amount  # the rest of the gas used
    results: list[RunResult | None]  # for each of the scenario's calls; none until it has run
    contracts: list[ContractRow]  # the first 100 accounts with code after the calls that have run
    filled: list[FilledList]  # those that have a row at some step


def profile_json(inspection: Inspection | None, runner: Runner, more: bool) -> Profile:
    results: list[RunResult | None] = [run_result(one, inspection) for one in runner.results]
    empty: Profile = {
        "more": more,
        "steps": 0,
        "complete": False,
        "profiled": 0,
        "marks": [],
        "gasByOpcode": [],
        "gasByLine": [],
        "gasOnNoLine": "0",
        "results": results + [None] * (len(runner.scenario.calls) - len(results)),
        "contracts": [],
        "filled": [],
    }
    if inspection is None:
        return empty
    timeline, profile = inspection.timeline, inspection.profile
    marks, last = inspection.recorder.marks.in_order(), (timeline.frontier - 1, "failure")
    filled = inspection.recorder.filled | {_FILLS.get(name) for name in profile.runs_by_name}
    filled |= {"logs"} if inspection.recorder.marks.totals["log"] else set()
    outcome = timeline.calls.records[0].outcome
    if outcome and outcome.reason and timeline.frontier and last not in marks:
        marks.append((timeline.frontier - 1, "failure"))
    counted: Profile = {
        **empty,
        "steps": timeline.frontier,
        "complete": timeline.end is not None,
        "profiled": profile.steps,
        "marks": [{"step": step, "kind": kind} for step, kind in marks],
        "gasByOpcode": _gas_by_opcode(inspection),
        "gasByLine": [_line_gas(inspection, line) for line in profile.gas_with_callees],
        "gasOnNoLine": str(profile.gas_by_line.get(None, 0)),
        "contracts": _contracts(inspection, runner.world),
        "filled": [name for name in get_args(FilledList) if name in filled],
    }
    if inspection.prepared.runs_debug_code:  # its gas would be taken for the real code's
        return {**counted, "gasByOpcode": [], "gasByLine": [], "gasOnNoLine": "0"}
    return counted


def _line_gas(inspection: Inspection, line: Line) -> LineGas:
    own, whole = (
        inspection.profile.gas_by_line.get(line, 0),
        inspection.profile.gas_with_callees[line],
    )
    row = LineGas(file=None if line[0] == EDITOR else line[0], line=line[1], gas=str(own))
    if whole != own:
        row["withCallees"] = str(whole)
    return row


def _contracts(inspection: Inspection, world: World) -> list[ContractRow]:
    rows = []
    with_code = ((address, account.code) for address, account in world.items() if account.code)
    for address, code in islice(with_code, _MOST_CONTRACTS):
        row = ContractRow(address=address_hex(address), label=inspection.label_of(code))
        behind = inspection.scenario.artifacts and code_behind(inspection.scenario, world, address)
        if label := behind and inspection.label_of(behind):
            row["implementation"] = label
        rows.append(row)
    return rows


def code_behind(scenario: Scenario, world: World, address: Address) -> bytes:
    """Give the code to which a proxy hands its calls, or none for any other account."""
    from pyvm.contracts.outline.proxies import BEACON_SLOT, find_proxy  # late: plain hex has none

    # An address that was loaded from a chain opens with the code that does its work.
    if scenario.chain and scenario.chain.address == address != scenario.program.address:
        return scenario.program.code
    with suppress(InputError):  # state that was not fetched
        account = world.get(address)
        proxy = account and find_proxy(account.code, set(account.storage), account.storage.get)
        if proxy and proxy.target and proxy.slot != BEACON_SLOT:
            return behind.code if (behind := world.get(proxy.target)) else b""
    return b""


def _gas_by_opcode(inspection: Inspection) -> list[OpcodeGas]:
    profile = inspection.profile
    dearest_first = sorted(profile.gas_by_name.items(), key=lambda entry: -entry[1])
    return [
        {"name": name, "runs": profile.runs_by_name[name], "gas": str(gas)}
        for name, gas in dearest_first
    ]
