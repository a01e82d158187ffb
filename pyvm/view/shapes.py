"""The small shapes that every part of a view is made of."""

from collections.abc import Callable, Mapping
from typing import Any

from pyvm.debug.timeline.calls import KEPT_BYTES

Json = dict[str, Any]
Window = Mapping[str, Any]  # start, count, and maybe follow

_MOST_ROWS = 2_048


def page(window: Window | None, total: int, row: Callable[[int], Json], focus: int | None) -> Json:
    """Only the rows that are on show get built."""
    count = min(int(window["count"]), _MOST_ROWS) if window else 0
    start = int(window["start"]) if window else 0
    if window and window.get("follow") and focus is not None and not 0 <= focus - start < count:
        start = focus - count // 2
    start = max(0, min(start, total - count))
    rows = [row(index) for index in range(start, min(start + count, total))]
    return {"total": total, "start": start, "rows": rows, "focus": focus}


def byte_page(window: Window | None, data: bytes | bytearray, offset: int | None = None) -> Json:
    def row(index: int) -> Json:
        return {"offset": 32 * index, "bytes": data[32 * index : 32 * index + 32].hex()}

    focus = offset // 32 if offset is not None and offset < len(data) else None
    return page(window, (len(data) + 31) // 32, row, focus)


def cut_bytes(data: bytes, size: int | None = None) -> Json:
    return {"hex": f"0x{data[:KEPT_BYTES].hex()}", "size": len(data) if size is None else size}


def ranges(*spans: range) -> list[Json]:
    return [{"start": span.start, "size": span.stop - span.start} for span in spans if span]
