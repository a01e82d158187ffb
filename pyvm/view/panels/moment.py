"""The view of one moment of a run. It only reads the debugger's snapshot, and moves nothing."""

from functools import lru_cache
from typing import NotRequired, TypedDict

from pyvm.debug.inspection import Snapshot
from pyvm.debug.steps import gas_left, memory_range
from pyvm.evm.bytecode import Bytecode
from pyvm.evm.state_gas import state_gas_used
from pyvm.evm.words import address_hex
from pyvm.execution.console import console_lines
from pyvm.view.panels.accounts import BalanceRow, StorageRow, balances_page, storage_page
from pyvm.view.panels.calls import CallRow, calls_page
from pyvm.view.panels.decoded import Arguments, arguments_view
from pyvm.view.panels.explanation import Explanation, explain, explain_last
from pyvm.view.panels.listing import Listing, ProgramRow
from pyvm.view.panels.logs import LogRow, logs_page
from pyvm.view.panels.results import RunResult, run_result
from pyvm.view.panels.solidity_shapes import ConsoleRow, SolidityView
from pyvm.view.panels.stack import StackRow, stack_page
from pyvm.view.shapes import (
    Amount,
    ByteRow,
    Hex,
    Page,
    SourceRange,
    Window,
    byte_page,
    source_range,
)

_MOST_CONSOLE_LINES = 200


class Windows(TypedDict, total=False):
    """A list without a window has its total, and no rows."""

    program: Window
    stack: Window
    memory: Window
    storage: Window
    calldata: Window
    returnData: Window
    logs: Window
    balances: Window
    calls: Window


class FrameView(TypedDict):
    code: str  # names the running code, for breakpoints
    pc: int
    depth: int  # 0 in the outermost frame
    kind: str
    address: Hex
    codeAddress: Hex
    caller: Hex
    value: Amount
    static: bool
    label: str | None
    gasLeft: Amount
    reservoir: NotRequired[Amount]  # the part of `gasLeft` that can pay only state gas
    memorySize: int


class View(TypedDict):
    """All that the panels draw of one step."""

    position: int
    done: bool
    limit: str | None  # a limit of the product that stops the run here; it is no EVM result
    stop: NotRequired[str]  # the breakpoint that holds at this step: "a write to slot 0x1"
    frame: FrameView
    gasUsed: Amount
    isDebugBuild: NotRequired[bool]  # gas within a call is then not the real code's
    stateGas: NotRequired[Amount]  # the part of `gasUsed` that pays for new state, from Amsterdam
    coin: NotRequired[str]  # what the chain has in place of ether
    refund: Amount
    next: Explanation | None  # about to run; once done, none or else the one that failed
    last: Explanation | None  # has just run; its changes are highlighted
    source: SourceRange | None
    solidity: NotRequired[SolidityView]  # if the scenario has an artifact
    console: NotRequired[list[ConsoleRow]]  # the latest lines of console.log
    result: RunResult | None
    program: Page[ProgramRow]  # `focus` is the arrow's row
    stack: Page[StackRow]
    memory: Page[ByteRow]
    storage: Page[StorageRow]
    calldata: Page[ByteRow]
    returnData: Page[ByteRow]
    logs: Page[LogRow]
    balances: Page[BalanceRow]
    calls: Page[CallRow]  # `focus` is the current frame's row
    arguments: NotRequired[Arguments | None]  # only while `calldata` has a window
    wantedNames: NotRequired[list[str]]  # pieces of the table of names that could explain more


def _gas_used(snapshot: Snapshot) -> int:
    machine = snapshot.machine
    given = machine.frames[0].message.gas
    if snapshot.inspection.prepared.runs_debug_code:
        from pyvm.execution.debug_build.stand_ins import gas_lent

        given += gas_lent(machine.frames)
    return max(given - gas_left(machine), 0)


class Viewer:
    """Draws the views of one run, and keeps the listings of the code that it has shown."""

    def __init__(self) -> None:
        self._listings = lru_cache(16)(lambda code, fork: Listing(Bytecode(code, fork)))

    def listing(self, snapshot: Snapshot) -> Listing:
        return self._listings(snapshot.machine.frame.message.code, snapshot.machine.env.fork)

    def view(self, snapshot: Snapshot, windows: Windows) -> View:
        inspection, machine = snapshot.inspection, snapshot.machine
        frame, listing = machine.frame, self.listing(snapshot)
        program = listing.page(windows.get("program"), frame.pc, inspection)
        last = explain_last(snapshot, listing)
        ending = snapshot.ending
        view: View = {
            "position": machine.position,
            "done": ending is not None,
            "limit": f"Stopped here: {snapshot.limit}" if snapshot.limit else None,
            "frame": _frame(snapshot),
            "gasUsed": str(_gas_used(snapshot)),
            "refund": str(machine.state.refund),
            "next": explain(snapshot.next, listing, snapshot) if snapshot.next else None,
            "last": last,
            "source": _source(snapshot),
            "result": run_result(ending, inspection) if ending else None,
            "program": program,
            "stack": stack_page(snapshot, windows.get("stack")),
            "memory": byte_page(windows.get("memory"), frame.memory, _focus(snapshot, last)),
            "storage": storage_page(snapshot, windows.get("storage")),
            "calldata": byte_page(windows.get("calldata"), frame.message.data),
            "returnData": byte_page(windows.get("returnData"), frame.return_data),
            "logs": logs_page(snapshot, windows.get("logs")),
            "balances": balances_page(snapshot, windows.get("balances")),
            "calls": calls_page(snapshot, windows.get("calls")),
        }
        if snapshot.inspection.prepared.runs_debug_code:
            view["isDebugBuild"] = True
        if machine.env.fork.slot_state_gas:
            view["stateGas"] = str(state_gas_used(machine.frames))
            view["frame"]["reservoir"] = str(frame.reservoir)
        if coin := getattr(machine.env.fork.stages, "coin", None):
            view["coin"] = coin
        if "calldata" in windows:
            view["arguments"] = arguments_view(inspection, frame.message)
        if (table := inspection.decoding.table) and table.wanted:
            view["wantedNames"] = sorted(table.wanted)
        if inspection.has_call_stack:
            from pyvm.view.panels.solidity import solidity_view

            view["solidity"] = solidity_view(snapshot)
        if console := _console(snapshot):
            view["console"] = console
        if snapshot.stop:
            from pyvm.debug.breakpoints.text import describe_hit

            view["stop"] = describe_hit(snapshot.stop, inspection.scenario)
        return view


def _frame(snapshot: Snapshot) -> FrameView:
    inspection, frame = snapshot.inspection, snapshot.machine.frame
    message = frame.message
    return {
        "code": inspection.name_of(message.code),
        "pc": frame.pc,
        "depth": snapshot.depth,
        "kind": message.kind,
        "address": address_hex(message.address),
        "codeAddress": address_hex(message.code_address),
        "caller": address_hex(message.caller),
        "value": str(message.value),
        "static": message.static,
        "label": inspection.account_name(message.code_address) or inspection.label_of(message.code),
        "gasLeft": str(frame.gas_left),
        "memorySize": len(frame.memory),
    }


def _focus(snapshot: Snapshot, last: Explanation | None) -> int | None:
    """What was just written or read matters most, and then what is about to be."""
    if last and (touched := last["writes"] or last["reads"]):
        return touched[0]["start"]
    opcode = snapshot.next.opcode if snapshot.next else None
    if opcode is None:
        return None
    upcoming = memory_range(opcode, opcode.reads or opcode.writes, snapshot.machine.frame.stack)
    return upcoming.start if upcoming else None


def _source(snapshot: Snapshot) -> SourceRange | None:
    place = snapshot.inspection.place_at(snapshot.machine.position)
    return source_range(place) if place else None


def _console(snapshot: Snapshot) -> list[ConsoleRow]:
    lines = console_lines(snapshot.machine.state, _MOST_CONSOLE_LINES)
    return [{"step": line.step, "text": line.text} for line in lines]
