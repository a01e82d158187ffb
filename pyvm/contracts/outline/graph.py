"""One function's control-flow graph, cut out of the blocks that evmole finds in the whole code."""

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Container, Sequence
from dataclasses import dataclass

from pyvm.assembly.decoding import decode, name_of
from pyvm.assembly.names import BYTE_OF, push_width
from pyvm.contracts.outline.analysis import FoundBlock, FoundJump
from pyvm.errors import InputError

MOST_BLOCKS = 600


@dataclass(frozen=True)
class Block:
    start: int
    last: int  # the pc of its last instruction
    ending: str  # that instruction's name
    targets: list[int]
    is_open: bool  # it may go somewhere else too: the analysis could not tell, or the limit cut it


def graph_of(
    code: bytes, found: Sequence[FoundBlock], entry: int, others: Container[int] = ()
) -> list[Block]:
    """The blocks that `entry` leads to, nearest first. It stops short of the entries in `others`.

    A shared routine returns to all of its callers. Only those returns count here whose address
    was pushed in a block of this graph.
    """
    blocks = {block["start"]: block for block in found}
    start = next((one["start"] for one in found if one["start"] <= entry <= one["last"]), None)
    if start is None:
        raise InputError(f"the analysis found no way to the code at {entry:#x}")
    targets: dict[int, list[int]] = {start: []}
    waiting: defaultdict[int, list[tuple[int, FoundJump]]] = defaultdict(list)
    is_open = set()
    queue = deque((start, jump) for jump in blocks[start]["jumps"])
    while queue:
        source, jump = queue.popleft()
        to, pushed_in = jump["to"], jump["path"][-1] if jump["path"] else source
        if pushed_in not in targets:
            waiting[pushed_in].append((source, jump))
        elif to is None or to not in blocks or (to not in targets and len(targets) >= MOST_BLOCKS):
            is_open.add(source)
        elif to not in targets[source]:
            targets[source].append(to)
            if to not in targets:
                targets[to] = []
                queue += [(to, one) for one in blocks[to]["jumps"] if to not in others]
                queue += waiting.pop(to, [])

    def block(start: int) -> Block:
        last = blocks[start]["last"]
        ending = name_of(code[last])
        is_lost = ending == "JUMP" and not targets[start] and start not in others
        return Block(start, last, ending, targets[start], start in is_open or is_lost)

    return [block(start) for start in targets]


def with_jumps_to(code: bytes, entries: Sequence[int]) -> bytes:
    """The same code, but for a start that leads straight to each entry.

    evmole finds only blocks that it can reach, and Vyper jumps to its functions through a table.
    """
    listed = list(decode(code, 0, len(code)))
    destinations = [pc for pc, raw in listed if name_of(raw[0]) == "JUMPDEST"]
    # An entry may follow its selector's test, and so be no JUMPDEST itself.
    nearest = {destinations[at - 1] for pc in entries if (at := bisect_right(destinations, pc))}
    padded = code + bytes(33)  # ends any PUSH that its data seems to begin
    start = _push(len(padded)) + _op("JUMP")
    replaced = next((pc for pc, _ in listed if pc >= len(start)), len(start))
    jumps = b"".join(_op("GAS") + _push(pc) + _op("JUMPI") for pc in sorted(nearest))
    return start.ljust(replaced, b"\0") + padded[replaced:] + _op("JUMPDEST") + jumps + _op("STOP")


def _op(name: str) -> bytes:
    return bytes([BYTE_OF[name]])


def _push(pc: int) -> bytes:
    return _op("PUSH3") + pc.to_bytes(3)


def instructions_of(code: bytes, block: Block) -> list[str]:
    return [
        name_of(raw[0]) + (f" 0x{raw[1:].hex()}" if raw[1:] else "")
        for _, raw in decode(code, block.start, block.last + 1 + push_width(code[block.last]))
    ]
