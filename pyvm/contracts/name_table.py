"""Names for selectors and topics, from the ABIs of well-known packages. All of them are guesses.

The site's build writes the table (web/tooling/names.ts) in sixteen pieces, by the first hex digit
of the key. Each line is a selector, or the start of a topic, and then a declaration.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from pyvm.errors import InputError

if TYPE_CHECKING:
    from pathlib import Path

    from pyvm.contracts.abi import Item

_MOST_LOOKED_UP = 10_000


class NameTable:
    """Reads its pieces from `folder`. Without one, it notes in `wanted` those that it lacks."""

    def __init__(self, folder: "Path | None" = None) -> None:
        self.wanted: set[str] = set()
        self.version = 0  # goes up whenever an answer may have changed
        self._folder = folder
        self._pieces: set[str] = set()
        self._lines: dict[str, list[str]] = {}
        self._looked_up = 0

    def add_piece(self, piece: str, text: str) -> None:
        if piece not in self._pieces:
            for line in text.splitlines():
                self._lines.setdefault(line[:8], []).append(line[9:])
        self._pieces.add(piece)
        self.wanted.discard(piece)
        self.version += 1

    def add_signatures(self, signatures: Iterable[str]) -> None:
        """From an online database. Each is filed under its own hash, so none can pose as another."""
        from pyvm.contracts.abi import parse_signature

        for signature in signatures:
            with suppress(InputError):
                item = parse_signature(signature)
                if self._looked_up < _MOST_LOOKED_UP and item.selector == item.topic[:4]:
                    self._looked_up += 1
                    self._lines.setdefault(item.selector.hex(), []).append(item.signature)
        self.version += 1

    def find(self, kind: str, key: bytes) -> "list[Item]":
        """The functions or errors with this selector, or the events with this topic."""
        from pyvm.contracts.abi import parse_signature

        start = key[:4].hex()
        if start[0] not in self._pieces:
            self._fetch(start[0])
        items = (parse_signature(line, kind) for line in self._lines.get(start, ()))
        return [item for item in items if item.kind == kind and item.topic.startswith(key)]

    def _fetch(self, piece: str) -> None:
        if self._folder is None:
            self.wanted.add(piece)
        else:
            files = self._folder.glob(f"names-{piece}-*.txt")
            self.add_piece(piece, "".join(file.read_text("utf-8") for file in files))
