"""Draws the view of one position."""

from collections.abc import Mapping

from pyvm.debug.places import EDITOR
from pyvm.debug.sentences import gas_sentence, sentence
from pyvm.debug.steps import NO_BYTES, Effects, memory_range
from pyvm.evm.frame import Frame
from pyvm.evm.machine import Machine
from pyvm.evm.opcodes.record import JUMP, JUMPI, SWAP
from pyvm.evm.words import address_hex
from pyvm.view.accounts import balances_page, logs_page, storage_page
from pyvm.view.inspection import Inspection
from pyvm.view.listing import Listing
from pyvm.view.sequence import outcome_name, result_json
from pyvm.view.shapes import Json, Window, byte_page, cut_bytes, page, ranges


def view_at(inspection: Inspection, position: int, windows: Mapping[str, Window]) -> Json:
    last = inspection.effects(position - 1)
    machine = inspection.timeline.seek(position)
    frame, state, outcome = machine.frame, machine.state, machine.outcome
    code, depth = frame.message.code, len(machine.frames) - 1
    listing = inspection.listing_of(code)
    shown_last = _after(last, frame, depth, listing) if last else None
    view = {
        "position": position,
        "done": outcome is not None,
        "frame": _frame(inspection, frame, depth),
        "gasUsed": str(inspection.call.gas - sum(each.gas_left for each in machine.frames)),
        "refund": str(state.refund),
        "last": shown_last,
        "source": _source(inspection, machine),
        "result": result_json(inspection.scenario, inspection.call, machine) if outcome else None,
        "program": listing.page(windows.get("program"), frame.pc, inspection.profile),
        "stack": _stack(machine, last, windows.get("stack")),
        "memory": byte_page(windows.get("memory"), frame.memory, _focus(machine, shown_last)),
        "storage": storage_page(inspection, machine, last, windows.get("storage")),
        "calldata": byte_page(windows.get("calldata"), frame.message.data),
        "returnData": byte_page(windows.get("returnData"), frame.return_data),
        "logs": logs_page(machine, last, windows.get("logs")),
        "balances": balances_page(inspection, machine, windows.get("balances")),
        "calls": _calls(inspection, frame, windows.get("calls")),
    }
    # This comes last, as it moves the machine on: which is where the next Step wants it.
    upcoming = last if outcome and outcome.faulted else inspection.effects(position)
    limit = inspection.timeline.limit if position == inspection.timeline.end else None
    view["next"] = _explanation(upcoming, listing) if upcoming else None
    view["limit"] = f"Stopped here: {limit}" if limit else None
    return view


def _frame(inspection: Inspection, frame: Frame, depth: int) -> Json:
    message = frame.message
    return {
        "code": inspection.name_of(message.code),
        "pc": frame.pc,
        "depth": depth,
        "kind": message.kind,
        "address": address_hex(message.address),
        "codeAddress": address_hex(message.code_address),
        "caller": address_hex(message.caller),
        "value": str(message.value),
        "static": message.static,
        "label": inspection.label_of(message.code),
        "gasLeft": str(frame.gas_left),
        "memorySize": len(frame.memory),
    }


def _explanation(step: Effects, listing: Listing | None) -> Json:
    jump = None
    if listing is not None and step.opcode and step.opcode.kind in (JUMP, JUMPI) and not step.error:
        destination = min(step.inputs[0], 2**53 - 1)
        taken = step.opcode.kind == JUMP or step.inputs[1] != 0
        jump = {"pc": destination, "row": listing.row_of(destination), "taken": taken}
    return {
        "pc": step.pc,
        "name": step.name,
        "sentence": sentence(step),
        "gas": str(step.gas),
        "gasSentence": gas_sentence(step),
        "popped": [hex(word) for word in step.popped],
        "pushed": [hex(word) for word in step.pushed],
        "reads": ranges(step.read),
        "writes": ranges(step.written),
        "jump": jump,
        "fails": step.error is not None,
    }


def _after(step: Effects, frame: Frame, depth: int, listing: Listing) -> Json:
    """The last step, as the frame on show saw it. That may not be the frame that took it."""
    if depth == step.depth:
        return _explanation(step, listing)
    pushed, written = [], NO_BYTES
    if depth < step.depth:
        message, _ = step.ended[len(step.ended) - 1 - (frame.outcome is not None)]
        size = min(message.output_size, len(frame.return_data))
        written = range(message.output_offset, message.output_offset + size)
        pushed = [hex(frame.stack[-1])]
    changes = {"popped": [], "pushed": pushed, "reads": [], "writes": ranges(written)}
    return _explanation(step, None) | changes


def _focus(machine: Machine, last: Json | None) -> int | None:
    """What was just written or read matters most, and then what is about to be."""
    if last and (touched := last["writes"] or last["reads"]):
        return int(touched[0]["start"])
    opcode = machine.code.opcode_at(machine.frame.pc)
    if opcode is None:
        return None
    upcoming = memory_range(opcode, opcode.reads or opcode.writes, machine.frame.stack)
    return upcoming.start if upcoming else None


def _stack(machine: Machine, last: Effects | None, window: Window | None) -> Json:
    stack, outcome = machine.frame.stack, machine.outcome
    opcode = machine.code.opcode_at(machine.frame.pc)
    names = opcode.inputs if opcode and (outcome is None or outcome.faulted) else ()
    changes = {}
    if last and last.depth > len(machine.frames) - 1:
        changes = {0: "pushed"}  # the result of the call that has just ended
    elif last and last.opcode and last.depth == last.depth_after and not last.error:
        if last.opcode.kind == SWAP:
            changes = {0: "swapped", len(last.inputs) - 1: "swapped"}
        elif last.pushed:
            changes = {0: "pushed"}

    def row(depth: int) -> Json:
        name = names[depth].replace("_", " ") if depth < len(names) else ""
        index = len(stack) - 1 - depth
        value = hex(stack[index])
        return {"index": index, "value": value, "name": name or None, "change": changes.get(depth)}

    return page(window, len(stack), row, 0 if stack else None)


def _calls(inspection: Inspection, frame: Frame, window: Window | None) -> Json:
    index = inspection.timeline.calls

    def row(number: int) -> Json:
        record = index.records[number]
        message, outcome = record.message, record.outcome
        # A call that takes no step of its own is best seen from the instruction that makes it.
        instant = record.end == record.start
        return {
            "depth": record.depth,
            "kind": message.kind,
            "caller": address_hex(message.caller),
            "address": address_hex(message.address),
            "codeAddress": address_hex(message.code_address),
            "label": record.precompile or inspection.label_of(message.code),
            "precompile": record.precompile is not None,
            "value": str(message.value),
            "input": cut_bytes(message.data, record.input_size),
            "output": cut_bytes(outcome.output if outcome else b"", record.output_size),
            "gasUsed": str(message.gas - outcome.gas_left) if outcome else None,
            "outcome": outcome_name(outcome.reason) if outcome else None,
            "start": max(record.start - instant, 0),
            "end": record.end,
        }

    return page(window, len(index.records), row, index.rows.get(frame.start))


def _source(inspection: Inspection, machine: Machine) -> Json | None:
    place = inspection.place_of(machine)
    if place is None:
        return None
    return {
        "file": None if place.file == EDITOR else place.file,
        "line": place.line,
        "column": place.column,
        "endLine": place.end_line,
        "endColumn": place.end_column,
    }
