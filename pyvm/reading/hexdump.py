"""The output of `xxd`, `hexdump -C` and the like: offsets, bytes and a column of text."""

import re

from pyvm.assembly.text import TextError

_LINE = re.compile(r"[^\s][^\r\n]*+")
_ROW = re.compile(
    r"(?:0x)?(?P<offset>[0-9a-fA-F]{2,16})(?P<colon>:)?(?:[ \t]++(?P<rest>.{1,400}))?"
)
_FIRST_ROW = re.compile(r"\s*+(?:0x)?0{2,16}(?::[ \t]++|[ \t]++)[0-9a-fA-F]{2}")
_BYTES = re.compile(r"(?:[0-9a-fA-F]{2} *)*")
_AS_TEXT = bytes(byte if 0x20 <= byte < 0x7F else ord(".") for byte in range(256))


def without_dump_columns(text: str) -> str | None:
    """A hex dump with all but its bytes blanked; None for any other text."""
    if not _FIRST_ROW.match(text):
        return None
    pieces: list[str] = []
    done = size = 0
    certain = False  # `00 60 03` alone is only hex
    for number, line in enumerate(_LINE.finditer(text)):
        row = _ROW.fullmatch(line[0].rstrip())
        digits = row and _bytes_of(row["rest"] or "")
        if row is None or digits is None or int(row["offset"], 16) != size:
            if not certain:
                return None
            cause = f"the hex dump should go on from offset {size:#x} here; lines may be missing"
            raise TextError(cause, line.start())
        if size and len(row["offset"]) == 7 and not row["colon"] and " " not in pieces[1][:4]:
            raise TextError("plain hexdump and od swap bytes; use xxd or hexdump -C", line.start())
        has_text = len(digits) < len(row["rest"] or "")
        certain |= bool(row["colon"]) or has_text or (number > 0 and len(row["offset"]) >= 4)
        start = line.start() + max(row.start("rest"), 0)
        pieces += [" " * (start - done), digits]
        done = start + len(digits)
        size += len(digits.replace(" ", "")) // 2
    return "".join(pieces) if certain else None


def _bytes_of(rest: str) -> str | None:
    """The part of a row that gives its bytes. A column of text has to agree with them."""
    for gap in re.finditer(r"  +", rest):
        digits, column = rest[: gap.start()], rest[gap.end() :]
        if not _BYTES.fullmatch(digits):
            return None
        expected = bytes.fromhex(digits).translate(_AS_TEXT).decode()
        if column in (expected.strip(), f"|{expected}|", f">{expected}<"):
            return digits
    return rest if _BYTES.fullmatch(rest) else None
