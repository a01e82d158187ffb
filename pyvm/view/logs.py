"""The rows of the Logs panel."""

from typing import TypedDict

from pyvm.debug.inspection import Inspection, Snapshot
from pyvm.evm.state import Log
from pyvm.evm.words import address_hex
from pyvm.view.shapes import Bytes, Hex, Page, Window, cut_bytes, page


class LogRow(TypedDict):
    address: Hex
    topics: list[Hex]
    data: Bytes


def logs_page(snapshot: Snapshot, window: Window | None) -> Page[LogRow]:
    logs, last = snapshot.machine.state.logs, snapshot.last
    just_logged = logs and last and last.name.startswith("LOG") and not last.error
    return page(
        window,
        len(logs),
        lambda index: log_row(snapshot.inspection, logs[index]),
        len(logs) - 1 if just_logged else None,
    )


def log_row(inspection: Inspection, log: Log) -> LogRow:
    topics = [f"0x{topic:064x}" for topic in log.topics]
    return {"address": address_hex(log.address), "topics": topics, "data": cut_bytes(log.data)}
