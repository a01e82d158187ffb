"""Bytes to mnemonics."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pyvm.assembly.decoding import decode, opcode_of
from pyvm.assembly.layout import regions
from pyvm.assembly.names import push_width
from pyvm.evm.forks import DEFAULT_FORK, Fork, fork_named
from pyvm.evm.opcodes import opcodes_for

UNKNOWN = "UNKNOWN"
_DATA_ROW = 32


@dataclass(frozen=True, slots=True)
class Instruction:
    """One instruction. Its `str` assembles back to `raw`.

    A byte that is no opcode in the fork, or whose immediate is invalid, is named "UNKNOWN".
    `operand` is the value that a PUSH carries; where the code ends inside it, the missing bytes
    count as zeros, as they do in a run.
    """

    pc: int
    name: str
    operand: int | None
    raw: bytes

    def __str__(self) -> str:
        if self.name == UNKNOWN:
            return f".bytes 0x{self.raw.hex()}"
        opcode = opcode_of(self.raw)
        if opcode and len(self.raw) <= opcode.immediate:
            return f".bytes 0x{self.raw.hex()} /* {self.name}, cut short */"
        if opcode and opcode.operands:
            return " ".join([self.name, *map(str, opcode.operands)])
        return self.name if self.operand is None else f"{self.name} 0x{self.raw[1:].hex()}"


def disassemble(code: bytes, *, fork: str | Fork = DEFAULT_FORK) -> list[Instruction]:
    """Every byte, read as the EVM would read it from the start: data and metadata too."""
    fork = fork if isinstance(fork, Fork) else fork_named(fork)
    return list(_instructions(bytes(code), 0, len(code), fork))


def listing(
    code: bytes,
    fork: Fork,
    *,
    offsets: bool = True,
    label: Callable[[int], str | None] = lambda _: None,
) -> str:
    """Mnemonics with the data set apart. They assemble back to the same bytes.

    `label` gives the comment for the instruction at a pc, if it is to have one.
    """
    width = max(4, len(f"{len(code):x}"))
    lines: list[str] = []
    for region in regions(code):
        if region.note:
            lines += ["", f"// {region.note}"] if lines else [f"// {region.note}"]
        if region.kind == "code":
            found = _instructions(code, region.start, region.end, fork)
            rows = ((one.pc, _commented(str(one), label(one.pc))) for one in found)
        else:
            rows = (
                (pc, f".bytes 0x{code[pc : min(pc + _DATA_ROW, region.end)].hex()}")
                for pc in range(region.start, region.end, _DATA_ROW)
            )
        lines += (f"{pc:0{width}x}: {row}" if offsets else row for pc, row in rows)
    return "\n".join(lines or [".bytes 0x"]) + "\n"


def _commented(row: str, comment: str | None) -> str:
    return f"{row}  // {comment}" if comment else row


def _instructions(code: bytes, start: int, end: int, fork: Fork) -> Iterator[Instruction]:
    names = [opcode.name_in(fork) if opcode else UNKNOWN for opcode in opcodes_for(fork)]
    for pc, raw in decode(code, start, end, fork):
        width = push_width(raw[0])
        operand = int.from_bytes(raw[1:].ljust(width, b"\0")) if width else None
        name = names[raw[0]] if opcode_of(code[pc : pc + 2]) else UNKNOWN
        yield Instruction(pc, name, operand, raw)
