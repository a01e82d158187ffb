"""The rows of the Logs panel."""

from typing import NotRequired, TypedDict

from pyvm.debug.inspection import Snapshot
from pyvm.evm.state import Log
from pyvm.evm.words import address_hex
from pyvm.view.decoded import Decoded, decoded_view
from pyvm.view.shapes import Bytes, Hex, Page, Window, cut_bytes, page


class LogRow(TypedDict):
    address: Hex
    topics: list[Hex]
    data: Bytes
    emitter: NotRequired[str]  # its name, or its address in short
    decoded: NotRequired[Decoded | None]


def logs_page(snapshot: Snapshot, window: Window | None) -> Page[LogRow]:
    logs, last = snapshot.machine.state.logs, snapshot.last
    just_logged = logs and last and last.name.startswith("LOG") and not last.error
    return page(
        window,
        len(logs),
        lambda index: log_row(snapshot, logs[index]),
        len(logs) - 1 if just_logged else None,
    )


def log_row(snapshot: Snapshot, log: Log) -> LogRow:
    inspection = snapshot.inspection
    event = inspection.decoding.event(log, snapshot.machine.state.code(log.address))
    return {
        "address": address_hex(log.address),
        "topics": [f"0x{topic:064x}" for topic in log.topics],
        "data": cut_bytes(log.data),
        "emitter": inspection.address_text(log.address),
        "decoded": decoded_view(inspection, event),
    }
