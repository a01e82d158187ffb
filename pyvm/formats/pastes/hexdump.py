"""The output of `xxd`, `hexdump -C` and the like: offsets, bytes and a column of text."""

import re

from pyvm.assembly.text import TextError, check_code_size
from pyvm.formats.pastes.hexadecimal import Written
from pyvm.formats.pastes.spans import Digits

_LINE = re.compile(r"[^\s][^\r\n]*+")
_ROW = re.compile(
    r"(?:0x)?(?P<offset>[0-9a-fA-F]{2,16})(?P<colon>:)?(?:[ \t]++(?P<rest>.{1,400}))?"
)
_FIRST_ROW = re.compile(r"\s*+(?:0x)?0{2,16}(?::[ \t]++|[ \t]++)[0-9a-fA-F]{2}")
_BYTES = re.compile(r"(?:[0-9a-fA-F]{2} *)*")
_SWAPPING_WIDTH = 7  # of the offsets in tools that print little-endian words
_AS_TEXT = bytes(byte if 0x20 <= byte < 0x7F else ord(".") for byte in range(256))


def read_dump(text: str) -> Written | None:
    digits = _without_columns(text)
    if digits is None:
        return None
    return Written(bytes.fromhex(digits), "Hex dump", Digits(digits))


def _without_columns(text: str) -> str | None:
    """A hex dump with all but its bytes blanked; None for any other text."""
    if not _FIRST_ROW.match(text):
        return None
    pieces: list[str] = []
    done = size = 0
    certain = False  # `00 60 03` alone is only hex
    for number, line in enumerate(_LINE.finditer(text)):
        if line[0].startswith(("//", ";", "#")):
            continue
        row = _ROW.fullmatch(line[0].rstrip())
        digits = row and _bytes_of(row["rest"] or "")
        if row is None or digits is None or int(row["offset"], 16) != size:
            if not certain:
                return None
            cause = f"the hex dump should go on from offset {size:#x} here; lines may be missing"
            raise TextError(cause, line.start())
        width, group = len(row["offset"]), len(digits.partition(" ")[0])
        if width == _SWAPPING_WIDTH and group == 4 and not row["colon"]:
            raise TextError("plain hexdump and od swap bytes; use xxd or hexdump -C", line.start())
        has_text = (row["rest"] or "")[len(digits) :].lstrip()[:1] not in ("", "/", ";", "#")
        certain |= bool(row["colon"]) or has_text or (width >= 4 and (number > 0 or group < width))
        start = line.start() + max(row.start("rest"), 0)
        pieces += [" " * (start - done), digits]
        done = start + len(digits)
        size += len(digits.replace(" ", "")) // 2
        check_code_size(size)
    return "".join(pieces) if certain else None


def _bytes_of(rest: str) -> str | None:
    """The part of a row that gives its bytes. A column of text has to agree with them."""
    for gap in re.finditer(r"  +", rest):
        digits, column = rest[: gap.start()], rest[gap.end() :]
        if not _BYTES.fullmatch(digits):
            break
        expected = bytes.fromhex(digits).translate(_AS_TEXT).decode()
        if column in (expected.strip(), f"|{expected}|", f">{expected}<"):
            return digits
    digits = re.split(r"//|[;#]", rest)[0].rstrip()
    return digits if _BYTES.fullmatch(digits) else None
