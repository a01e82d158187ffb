"""Ties running code to its artifact, and each instruction to its place in the source."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from pyvm.bytecode import Bytecode
from pyvm.errors import InputError
from pyvm.reading import read_code
from pyvm.scenario.model import Artifact, Scenario

EDITOR = -1  # the file that a line breakpoint names, in hex or mnemonics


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
            file.id: _Text(scenario.program.source if file.text is None else file.text)
            for file in scenario.sources
        }
        self.artifact_of = lru_cache(256)(self._artifact_of)
        self._spans_of = lru_cache(64)(self._read_spans)

    def place(self, code: bytes, pc: int) -> Place | None:
        span = self._spans_of(code).get(pc)
        if span is None:
            return None
        if len(span) == 4:
            return Place(EDITOR, *span)
        file, start, end = span
        return Place(file, *self._texts[file].locate(start), *self._texts[file].locate(end))

    def line(self, code: bytes, pc: int) -> tuple[int, int] | None:
        """The file and line, for stepping. An instruction that stands for a whole block has none,
        or stepping would bounce between each statement and the top of its function."""
        place = self.place(code, pc)
        return (place.file, place.line) if place and place.line == place.end_line else None

    def entries(self, code: bytes, file: int, line: int) -> Iterator[int]:
        """The pcs at which execution comes onto a line."""
        previous = None
        for pc in self._spans_of(code):
            here = self.line(code, pc)
            if here == (file, line) and (here != previous or code[pc : pc + 1] == b"\x5b"):
                yield pc
            previous = here

    def _artifact_of(self, code: bytes) -> Artifact | None:
        artifacts = self._scenario.artifacts
        for artifact in artifacts:
            if code and _same_but_for_immutables(code, artifact.runtime):
                return artifact
        return next((a for a in artifacts if a.creation and code.startswith(a.creation)), None)

    def _read_spans(self, code: bytes) -> Mapping[int, tuple[int, ...]]:
        """By pc: a file with two byte offsets, or else lines and columns in the editor."""
        scenario, artifact = self._scenario, self.artifact_of(code)
        if artifact:
            deployed = _same_but_for_immutables(code, artifact.runtime)
            source_map = artifact.runtime_map if deployed else artifact.creation_map
            spans = zip(
                _pcs(Bytecode(code, scenario.fork)), _entries(source_map or ""), strict=False
            )
            return {pc: span for pc, span in spans if span[0] in self._texts and span[1] >= 0}
        program = scenario.program
        if program.language != "evm" or not program.source:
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


class _Text:
    """solc counts bytes of UTF-8, and people count characters."""

    def __init__(self, text: str) -> None:
        self._bytes = text.encode(errors="replace")
        self._line_starts = [0, *(match.end() for match in re.finditer(b"\n", self._bytes))]

    def locate(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        before = self._bytes[self._line_starts[line - 1] : offset]
        return line, len(before.decode(errors="ignore")) + 1


def _same_but_for_immutables(code: bytes, runtime: bytes) -> bool:
    """A constructor fills immutables in where the compiler left zeros."""
    return code == runtime or (
        len(code) == len(runtime)
        and all(ours == theirs or theirs == 0 for ours, theirs in zip(code, runtime, strict=True))
    )


def _pcs(code: Bytecode) -> Iterator[int]:
    pc = 0
    while pc < len(code.raw):
        yield pc
        opcode = code.opcode_at(pc)
        pc += 1 + (opcode.immediate if opcode else 0)


def _entries(source_map: str) -> Iterator[tuple[int, int, int]]:
    """solc writes start:length:file for each instruction, leaving out what has not changed."""
    fields = [-1, -1, -1]
    for entry in source_map.split(";"):
        for index, field in enumerate(entry.split(":")[:3]):
            if re.fullmatch(r"-?[0-9]{1,9}", field):
                fields[index] = int(field)
        start, length, file = fields
        yield file, start, start + max(length, 0)
