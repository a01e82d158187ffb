"""Ties running code to its artifact, and each instruction to its place in the source."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import Generic, Protocol, TypeVar

from pyvm.contracts.source.maps import Entry, Extent, Text, entries_by_pc
from pyvm.contracts.source.place import Line, Place
from pyvm.evm.bytecode import Bytecode
from pyvm.evm.forks import Fork

_JUMPDEST, _RETURN = b"\x5b", b"\xf3"


class Compiled(Protocol):
    @property
    def creation(self) -> bytes: ...
    @property
    def runtime(self) -> bytes: ...
    @property
    def creation_map(self) -> str | None: ...
    @property
    def runtime_map(self) -> str | None: ...


Artifact = TypeVar("Artifact", bound=Compiled)


class Sources(Generic[Artifact]):
    def __init__(self, artifacts: Sequence[Artifact], texts: Mapping[int, str], fork: Fork) -> None:
        self._artifacts, self._fork = artifacts, fork
        self._texts = {file: Text(text) for file, text in texts.items()}
        self.artifact_of = lru_cache(256)(self._artifact_of)
        self._map_of = lru_cache(64)(self._read_map)

    def place(self, code: bytes, pc: int) -> Place | None:
        entry = self._map_of(code).get(pc)
        text = self._texts.get(entry.file) if entry else None
        if entry is None or text is None:
            return None
        return Place(entry.file, *text.locate(entry.start), *text.locate(entry.end))

    def line(self, code: bytes, pc: int) -> Line | None:
        """For stepping. An instruction that stands for a whole block has none, or stepping would
        bounce between each statement and the top of its function."""
        entry = self._map_of(code).get(pc)
        return self._first_line(entry) if entry and self._extent(entry) == "statement" else None

    def entries(self, code: bytes, file: int, line: int) -> list[int]:
        """The pcs at which execution comes onto a line or, if the line has no statement, into the
        function that it begins."""
        mapped, wanted = self._map_of(code), (file, line)
        found, previous = [], None
        for pc in mapped:
            here = self.line(code, pc)
            if here == wanted and (here != previous or code[pc : pc + 1] == _JUMPDEST):
                found.append(pc)
            previous = here
        heads = (
            pc
            for pc, entry in mapped.items()
            if self._extent(entry) == "function" and self._first_line(entry) == wanted
        )
        return found or list(islice(heads, 1))

    def nesting(self, code: bytes, pc: int) -> int:
        """1 if this instruction jumps into a function of the source, -1 if out of one, else 0."""
        entry = self._map_of(code).get(pc)
        return entry.nesting if entry else 0

    def is_helper(self, code: bytes, pc: int) -> bool:
        """Whether it is the compiler's own, such as an overflow check: such code has no source or,
        via IR, that of the whole contract. It works for the line that ran before it."""
        entry = self._map_of(code).get(pc)
        if entry is None or self._extent(entry) not in (None, "whole"):
            return False
        # A constructor's RETURN pays for all of the code, which is no one line's doing.
        return code[pc : pc + 1] != _RETURN

    def _extent(self, entry: Entry) -> Extent | None:
        text = self._texts.get(entry.file)
        return text.extent(entry.start, entry.end) if text else None

    def _first_line(self, entry: Entry) -> Line:
        return entry.file, self._texts[entry.file].line_at(entry.start)

    def _artifact_of(self, code: bytes) -> Artifact | None:
        artifacts = self._artifacts if code else ()
        matches = (
            [a for a in artifacts if code == a.runtime]
            or [a for a in artifacts if _same_but_for_immutables(code, a.runtime)]
            or [a for a in artifacts if a.creation and code.startswith(a.creation)]
        )
        return matches[0] if matches else None

    def _read_map(self, code: bytes) -> Mapping[int, Entry]:
        artifact = self.artifact_of(code)
        if artifact is None or not self._texts:
            return {}
        deployed = _same_but_for_immutables(code, artifact.runtime)
        source_map = artifact.runtime_map if deployed else artifact.creation_map
        return entries_by_pc(Bytecode(code, self._fork), source_map) if source_map else {}


def _same_but_for_immutables(code: bytes, runtime: bytes) -> bool:
    """A constructor fills immutables in where the compiler left zeros."""
    return code == runtime or (
        len(code) == len(runtime)
        and all(ours == theirs or theirs == 0 for ours, theirs in zip(code, runtime, strict=True))
    )
