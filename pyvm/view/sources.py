"""Ties running code to its artifact, and each instruction to its place in the source."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from pyvm.errors import InputError
from pyvm.evm.bytecode import Bytecode
from pyvm.formats.pastes import read_code
from pyvm.formats.pastes.model import Span
from pyvm.formats.scenario.model import Artifact, Scenario
from pyvm.view.source_maps import Entry, Extent, Text, entries_by_pc

EDITOR = -1  # the file that a line breakpoint names, in hex or mnemonics

Line = tuple[int, int]  # a file, and a line of it

_JUMPDEST, _RETURN = b"\x5b", b"\xf3"


class Place(NamedTuple):
    """From 1, in code points; the end is exclusive."""

    file: int
    line: int
    column: int
    end_line: int
    end_column: int


class Sources:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._texts = {
            file.id: Text(scenario.program.source if file.text is None else file.text)
            for file in scenario.sources
        }
        self.artifact_of = lru_cache(256)(self._artifact_of)
        self._map_of = lru_cache(64)(self._read_map)
        self._spans_of = lru_cache(64)(self._read_spans)

    def place(self, code: bytes, pc: int) -> Place | None:
        entry = self._map_of(code).get(pc)
        if entry is None:
            span = self._spans_of(code).get(pc)
            return span and Place(EDITOR, *span)
        text = self._texts.get(entry.file)
        if text is None:
            return None
        return Place(entry.file, *text.locate(entry.start), *text.locate(entry.end))

    def line(self, code: bytes, pc: int) -> Line | None:
        """For stepping. An instruction that stands for a whole block has none, or stepping would
        bounce between each statement and the top of its function."""
        entry = self._map_of(code).get(pc)
        if entry is None:
            span = self._spans_of(code).get(pc)
            return span and (EDITOR, span[0])
        return self._first_line(entry) if self._extent(entry) == "statement" else None

    def entries(self, code: bytes, file: int, line: int) -> list[int]:
        """The pcs at which execution comes onto a line or, if the line has no statement, into the
        function that it begins."""
        mapped, wanted = self._map_of(code), (file, line)
        found, previous = [], None
        for pc in mapped or self._spans_of(code):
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
        artifacts = self._scenario.artifacts if code else ()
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
        return entries_by_pc(Bytecode(code, self._scenario.fork), source_map) if source_map else {}

    def _read_spans(self, code: bytes) -> Mapping[int, Span]:
        """Of hex or mnemonics in the editor."""
        scenario, program = self._scenario, self._scenario.program
        if program.language != "evm" or not program.source or self.artifact_of(code):
            return {}
        try:
            reading = read_code(
                program.source,
                fork=scenario.fork,
                contract=program.contract,
                libraries=program.libraries,
            )
        except InputError:
            return {}  # a stored scenario runs by its bytes, whatever its text says
        return reading.spans if reading.code and code.startswith(reading.code) else {}


def _same_but_for_immutables(code: bytes, runtime: bytes) -> bool:
    """A constructor fills immutables in where the compiler left zeros."""
    return code == runtime or (
        len(code) == len(runtime)
        and all(ours == theirs or theirs == 0 for ours, theirs in zip(code, runtime, strict=True))
    )
