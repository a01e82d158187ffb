"""The blocks of optimised code: how they lead to each other, and which may stand for several."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from pyvm.contracts.source.solidity.code import SourceCode
from pyvm.contracts.source.solidity.symbols import Statement
from pyvm.evm.opcodes.record import HALTS, JUMP, JUMPDEST, JUMPI

_PUSH0 = 0x5F
_JUMPS = b"\x56", b"\x57"

Owners = dict[int, dict[int, Statement]]  # by a block's start, then by pc


@dataclass(slots=True)
class Block:
    pcs: list[int] = field(default_factory=list)
    next: list[int] = field(default_factory=list)  # where it may go on, or a call may return to
    callee: int | None = None  # the function that it jumps to
    pushed: dict[int, int] = field(default_factory=dict)  # by pc: those for a later jump back
    before: set[Statement | None] = field(default_factory=set)  # the statements that lead to it


def find_blocks(code: SourceCode) -> dict[int, Block]:
    bytecode, raw, tags = code.bytecode, code.bytecode.raw, code.bytecode.jumpdests
    # solc pushes all of a code's tags in as many bytes, which tells most constants from them.
    pushes = (a for a, b in pairwise(code.entries) if raw[b : b + 1] in _JUMPS)
    widths = Counter(raw[pc] - _PUSH0 for pc in pushes)
    width = max((1, 2, 3), key=widths.__getitem__)
    block = Block()
    blocks, falls_through = {0: block}, True
    for pc in code.entries:
        opcode = bytecode.opcode_at(pc)
        kind = opcode.kind if opcode else HALTS
        if kind == JUMPDEST and pc:
            block.next += [pc] * falls_through
            block = blocks[pc] = Block()
        elif kind == JUMP and code.entries[pc].nesting > 0 and block.next:
            # A function is no continuation of its caller's statement.
            block.callee = block.next.pop()
        elif raw[pc] == _PUSH0 + width and (tag := bytecode.operand_at(pc, width)) in tags:
            block.next.append(tag)
            if raw[pc + width + 1 : pc + width + 2] not in _JUMPS:
                block.pushed[pc] = tag
        block.pcs.append(pc)
        falls_through = kind not in (JUMP, HALTS)
        if kind == JUMPI:
            block.next.append(pc + 1)
            block, falls_through = blocks.setdefault(pc + 1, Block()), True
    return blocks


def trace_flow(blocks: dict[int, Block], owners: Owners) -> None:
    last = {start: owned[max(owned)] for start, owned in owners.items() if owned}
    waiting = list(blocks)
    while waiting:
        start = waiting.pop()
        after = {last[start]} if start in last else blocks[start].before
        for target in blocks[start].next:
            if target in blocks and not after <= blocks[target].before:
                blocks[target].before |= after
                waiting += [target] * (target not in last)


def comes_round(blocks: dict[int, Block], head: int, way_in: int) -> bool:
    """Say whether a block leads back to itself, other than by this way in."""
    waiting, seen = [head], {way_in}
    for start in waiting:
        if start not in seen and start in blocks:
            seen.add(start)
            if head in blocks[start].next:
                return True
            waiting += blocks[start].next
    return False


def doomed_blocks(code: SourceCode, blocks: dict[int, Block]) -> set[int]:
    """Find the blocks that go straight to a failure."""

    def is_doomed(start: int, depth: int = 0) -> bool:
        block = blocks.get(start)
        if block is None or not block.pcs or depth > 4:
            return False
        if code.bytecode.name_at(block.pcs[-1]) in ("REVERT", "INVALID"):
            return True
        if block.callee is not None and is_doomed(block.callee, depth + 1):
            return True
        return len(block.next) == 1 and is_doomed(block.next[0], depth + 1)

    return set(filter(is_doomed, blocks))


def merged_blocks(blocks: dict[int, Block], owners: Owners, doomed: set[int]) -> set[int]:
    """Find the blocks that may stand for several equal ones, and have the ranges of only one."""
    ways_in = Counter(target for block in blocks.values() for target in block.next)
    waiting: list[tuple[int, dict[Statement, int]]] = [
        (start, {}) for start in doomed if ways_in[start] > 1
    ]
    for start, owned in owners.items():
        arms = owned[min(owned)].arms() if owned else {}
        if ways_in[start] > 1 and any(_is_outside(one, arms) for one in blocks[start].before):
            waiting.append((start, arms))
    merged: set[int] = set()
    for start, arms in waiting:  # and what follows them in the same arm
        if start not in merged:
            merged.add(start)
            for target in filter(blocks.__contains__, blocks[start].next):
                is_within = arms and not any(
                    _is_outside(one, arms) for one in owners[target].values()
                )
                waiting += [(target, arms)] * bool(is_within or target in doomed)
    return merged


def perhaps_merged_blocks(code: SourceCode, blocks: dict[int, Block], owners: Owners) -> set[int]:
    """Find where ways meet though the source has no such meeting, and what follows from there."""
    ways_in = Counter(target for block in blocks.values() for target in block.next)
    callers = defaultdict(set)
    for block in blocks.values():
        for pc, target in block.pushed.items():
            callers[target].add(code.function_at(code.spans.get(pc)))

    def is_merged(start: int, owned: dict[int, Statement]) -> bool:
        if not code.is_via_ir:  # where a call that ends an arm returns to the end of its branch
            return len(callers[start] - {None}) > 1
        return bool(callers[start] or (owned and _is_unexplained(owned[min(owned)], blocks[start])))

    waiting = [at for at, owned in owners.items() if ways_in[at] > 1 and is_merged(at, owned)]
    found: set[int] = set()
    for start in waiting:
        if start in blocks and start not in found:
            found.add(start)
            waiting += (one for one in blocks[start].next if ways_in[one] == 1)
    return found


def _is_unexplained(statement: Statement, block: Block) -> bool:
    """Say whether another way leads to a statement that can only follow the one before it."""
    statements = statement.function.statements if statement.function else [statement]
    previous = [None, *statements][statements.index(statement)]
    is_beside = previous and (previous.parent, previous.arm) == (statement.parent, statement.arm)
    if not (previous and is_beside) or previous.kind or previous.calls or statement.kind == "loop":
        return False
    return len(block.before) > 1 and not block.before <= {previous, statement}


def _is_outside(statement: Statement | None, arms: dict[Statement, int]) -> bool:
    """Say whether a statement is neither in the innermost of these arms, nor its branch's head."""
    if statement is None or not arms:
        return False
    branch = [*arms][-1]
    is_near = statement.function is branch.function and statement is not branch
    return is_near and statement.arms().get(branch) != arms[branch]
