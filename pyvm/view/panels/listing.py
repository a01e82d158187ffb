"""The rows of the Program panel."""

from bisect import bisect_right
from functools import cached_property
from typing import Literal, NotRequired, TypedDict

from pyvm.assembly.layout import Region, regions
from pyvm.debug.inspection import Inspection
from pyvm.debug.labels import Labels, offset_names
from pyvm.evm.bytecode import Bytecode
from pyvm.evm.opcodes import OPCODES
from pyvm.evm.opcodes.record import HALTS, JUMP
from pyvm.view.panels.jumps import FixedJumps
from pyvm.view.shapes import Amount, Page, Window, page

_DATA_ROW = 8  # bytes
_MOST_LINKS = 12


class RowLink(TypedDict):
    pc: int
    row: int


class ProgramRow(TypedDict):
    """Code that runs off its end has a last row for the implied STOP."""

    pc: int
    bytes: str  # hex digits without 0x
    name: str  # the mnemonic; empty in a row of data
    operand: str | None  # a PUSH's in hex; the depths of a DUPN or the like in decimal
    kind: Literal["code", "invalid", "data", "metadata"]
    note: str | None  # on the first row of a region: "Solidity metadata, solc 0.8.30"
    firstRun: int | None  # the step at which it first runs, as far as the profile has come
    runs: int
    gas: Amount  # 0 in a debug build
    heat: float  # from 0 to 1: its gas against that of the dearest instruction of this code
    label: NotRequired[str]  # a function, a constant's name or the user's own; a guess ends in ?
    jumpsTo: NotRequired[RowLink]
    jumpsFrom: NotRequired[list[RowLink]]  # the first dozen


class Listing:
    def __init__(self, code: Bytecode) -> None:
        self._code = code
        self._regions = regions(code.raw)
        self._run_anyway: set[int] = set()  # the starts of data regions that execution reached
        self._starts = self._row_starts()

    def __len__(self) -> int:
        return len(self._starts)

    def row_of(self, pc: int) -> int | None:
        row = bisect_right(self._starts, pc) - 1
        return row if self._starts[row] == pc else None

    def page(self, window: Window | None, pc: int, inspection: Inspection) -> Page[ProgramRow]:
        pc = min(pc, len(self._code.raw))
        if pc < len(self._code.raw) and self._is_data(region := self._region_at(pc)):
            self._run_anyway.add(region.start)
            self._starts = self._row_starts()
        tallies, dearest = inspection.profile.of_code(self._code.raw)
        given = offset_names(inspection.scenario, inspection.name_of(self._code.raw))

        def row(index: int) -> ProgramRow:
            shown = self._static_row(index)
            if tally := tallies.get(shown["pc"]):
                shown["firstRun"], shown["runs"] = tally.first, tally.runs
            if tally and not inspection.prepared.runs_debug_code:  # whose calls are lent gas
                shown["gas"] = str(tally.gas)
                # A cheat code may give gas back.
                shown["heat"] = round(max(tally.gas, 0) / dearest, 3) if dearest > 0 else 0
            if shown["kind"] == "code":
                self._add_links(shown)
                if label := self.labels.at(shown["pc"], inspection.decoding, given):
                    shown["label"] = label
            return shown

        return page(window, len(self._starts), row, bisect_right(self._starts, pc) - 1)

    def link_to(self, pc: int) -> RowLink:
        """The row that holds this byte."""
        return {"pc": pc, "row": bisect_right(self._starts, pc) - 1}

    @cached_property
    def labels(self) -> Labels:
        return Labels(self._code.raw)

    @cached_property
    def _jumps(self) -> FixedJumps:
        return FixedJumps(self._code.raw, self._starts, self._regions)

    def _add_links(self, row: ProgramRow) -> None:
        pc, jumps = row["pc"], self._jumps
        # A 0x5b within a PUSH has no row, and is no JUMPDEST.
        if pc in jumps.destinations and self.row_of(jumps.destinations[pc]) is not None:
            row["jumpsTo"] = self.link_to(jumps.destinations[pc])
        if pc in jumps.sources:
            row["jumpsFrom"] = [self.link_to(one) for one in jumps.sources[pc][:_MOST_LINKS]]

    def _static_row(self, index: int) -> ProgramRow:
        code, pc = self._code, self._starts[index]
        row: ProgramRow = {
            "pc": pc,
            "bytes": "",
            "name": "STOP",
            "operand": None,
            "kind": "code",
            "note": "implied at the end",
            "firstRun": None,
            "runs": 0,
            "gas": "0",
            "heat": 0,
        }
        if pc == len(code.raw):
            return row
        region, opcode = self._region_at(pc), code.opcode_at(pc)
        opens_region = index == 0 or self._starts[index - 1] < region.start
        row["note"] = region.note if opens_region else None
        if self._is_data(region):
            row["bytes"] = code.raw[pc : min(pc + _DATA_ROW, region.end)].hex()
            row["name"], row["kind"] = "", region.kind
            return row
        row["bytes"] = code.raw[pc : pc + 1 + (opcode.immediate if opcode else 0)].hex()
        row["name"] = code.name_at(pc) if code.raw[pc] in OPCODES else "INVALID"
        if opcode is None:
            row["kind"] = "invalid"
        elif opcode.operands:
            row["operand"] = " ".join(map(str, opcode.operands))
        elif opcode.immediate:
            row["operand"] = f"0x{code.operand_at(pc, opcode.immediate):0{2 * opcode.immediate}x}"
        return row

    def _row_starts(self) -> list[int]:
        """Instructions stand where the EVM finds them, counting from pc 0 straight through data."""
        code, pc, last = self._code, 0, None
        starts: list[int] = []
        for region in self._regions:
            instructions = []
            while pc < region.end:
                instructions.append(pc)
                last = code.opcode_at(pc)
                pc += 1 + (last.immediate if last else 0)
            if self._is_data(region):
                starts += range(region.start, region.end, _DATA_ROW)
            else:
                starts += instructions
        can_run_off = last is not None and last.kind not in (HALTS, JUMP)
        if not starts or (can_run_off and not self._is_data(self._regions[-1])):
            starts.append(len(code.raw))
        return starts

    def _region_at(self, pc: int) -> Region:
        return self._regions[bisect_right(self._regions, pc, key=lambda r: r.start) - 1]

    def _is_data(self, region: Region) -> bool:
        return region.kind != "code" and region.start not in self._run_anyway
