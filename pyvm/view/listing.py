"""The rows of the Program panel."""

from bisect import bisect_right

from pyvm.assembly.layout import Region, regions
from pyvm.evm.bytecode import Bytecode
from pyvm.evm.opcodes import OPCODES
from pyvm.evm.opcodes.record import HALTS, JUMP
from pyvm.view.profile import Profile
from pyvm.view.shapes import Json, Window, page

_DATA_ROW = 8  # bytes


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

    def page(self, window: Window | None, pc: int, profile: Profile) -> Json:
        pc = min(pc, len(self._code.raw))
        if pc < len(self._code.raw) and self._is_data(region := self._region_at(pc)):
            self._run_anyway.add(region.start)
            self._starts = self._row_starts()
        tallies, dearest = profile.tallies.get(self._code.raw, {}), profile.dearest[self._code.raw]

        def row(index: int) -> Json:
            tally = tallies.get(self._starts[index])
            return self._static_row(index) | {
                "firstRun": tally.first if tally else None,
                "runs": tally.runs if tally else 0,
                "gas": str(tally.gas if tally else 0),
                "heat": round(tally.gas / dearest, 3) if tally and dearest else 0,
            }

        return page(window, len(self._starts), row, bisect_right(self._starts, pc) - 1)

    def _static_row(self, index: int) -> Json:
        code, pc = self._code, self._starts[index]
        row: Json = {"pc": pc, "bytes": "", "name": "STOP", "operand": None, "kind": "code"}
        if pc == len(code.raw):
            return row | {"note": "implied at the end"}
        region, opcode = self._region_at(pc), code.opcode_at(pc)
        opens_region = index == 0 or self._starts[index - 1] < region.start
        row["note"] = region.note if opens_region else None
        if self._is_data(region):
            data = code.raw[pc : min(pc + _DATA_ROW, region.end)]
            return row | {"bytes": data.hex(), "name": "", "kind": region.kind}
        row["bytes"] = code.raw[pc : pc + 1 + (opcode.immediate if opcode else 0)].hex()
        if opcode is None:
            name = code.name_at(pc) if code.raw[pc] in OPCODES else "INVALID"
            return row | {"name": name, "kind": "invalid"}
        if opcode.immediate:
            row["operand"] = f"0x{code.operand_at(pc, opcode.immediate):0{2 * opcode.immediate}x}"
        return row | {"name": opcode.name_in(code.fork)}

    def _row_starts(self) -> list[int]:
        """Instructions stand where the EVM finds them, counting from pc 0 straight through data."""
        code, pc, last = self._code, 0, None
        starts: list[int] = []
        for region in self._regions:
            instructions = []
            while pc < region.end:
                instructions.append(pc)
                last = code.opcodes[code.raw[pc]]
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
