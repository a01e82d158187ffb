"""The CBOR that Solidity and Vyper append to their code.

It is searched for by its shape, and not from the end: constructor arguments may follow it, and a
factory holds that of each contract which it creates.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_METADATA = re.compile(
    rb"""
    [\xa1-\xa4] (?:  # a map
        \x64ipfs \x58\x22 .{34}
      | \x65bzzr[01] \x58\x20 .{32}
      | \x6cexperimental \xf5
      | \x64solc (?: \x43 (?P<release>...) | \x78 . (?P<nightly>[\w.+-]{24,96}) )
    ){1,4}
    | \xa1 \x65vyper \x83 (?P<vyper>...)
    """,
    re.DOTALL | re.VERBOSE,
)
_VYPER_ARRAYS = (0x84, 0x85)
_LONGEST_VYPER_ARRAY = 1024


class Metadata(NamedTuple):
    start: int
    end: int
    note: str


def find_metadata(code: bytes) -> Iterator[Metadata]:
    done = 0
    for found in _METADATA.finditer(code):
        start, end = found.start(), found.end() + 2
        length = int.from_bytes(code[found.end() : end]) if end <= len(code) else -1
        if found["vyper"]:
            note = f"Vyper metadata, vyper {_version(found['vyper'])}"
            # Since 0.3.10 the map is the last item of an array, and the length counts itself.
            is_array = end - start < length <= min(end - done, _LONGEST_VYPER_ARRAY)
            if is_array and code[end - length] in _VYPER_ARRAYS:
                start = end - length
            elif length != len(found[0]):  # 0.3.4 wrote no length
                end = found.end()
        elif length != len(found[0]):
            continue
        elif found["release"] or found["nightly"]:
            version = _version(found["release"]) if found["release"] else found["nightly"].decode()
            note = f"Solidity metadata, solc {version}"
        else:
            note = "Solidity metadata"
        if start >= done:
            yield Metadata(start, end, note)
            done = end


def _version(numbers: bytes) -> str:
    return ".".join(map(str, numbers))
