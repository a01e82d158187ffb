"""Picks the instructions that tell where in the source a run is.

A source map cannot be taken at its word once code is optimised. Equal endings are merged, and keep
the range of any one of their owners; and via IR, constants are pushed long before their statement.
So a statement counts only where it does some work, and cannot begin in the middle.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from pyvm.contracts.source.solidity.calls.blocks import (
    Block,
    Owners,
    comes_round,
    doomed_blocks,
    find_blocks,
    merged_blocks,
    perhaps_merged_blocks,
    trace_flow,
)
from pyvm.contracts.source.solidity.code import SourceCode
from pyvm.contracts.source.solidity.maps import Span
from pyvm.contracts.source.solidity.symbols import Function, Statement
from pyvm.evm.opcodes.record import DUP, HALTS, JUMP, JUMPDEST, JUMPI, POP, PUSH, SENDS, SWAP

Event = Literal["call", "placeholder", "return", "message", "epilogue", "deposit"]

_SHUFFLES = (PUSH, DUP, SWAP, POP, JUMPDEST, JUMP)
_CATCH_TESTS = bytes.fromhex("6308c379a014"), bytes.fromhex("634e487b7114")  # PUSH4 selector, EQ


@dataclass(slots=True, eq=False)
class Point:
    span: Span | None
    statement: Statement | None = None
    event: Event | None = None
    function: Function | None = None  # whose epilogue it is
    may_begin: bool = True  # false in the middle of its statement
    is_shared: bool = False  # several statements lead here
    is_doomed: bool = False  # it goes straight to a failure
    is_hint: bool = False  # it only pushes or takes a value of its statement's
    is_sure: bool = False  # its range can be trusted
    is_own: bool = False  # and there is no sign of merged code


class Check(NamedTuple):
    """What decides whether a run fails."""

    statement: Statement
    is_movable: bool = False  # only a value has its range, and an equal one may have lent that
    chooses_arm: bool = False  # so what fails is not the statement's own head


class Points(NamedTuple):
    by_pc: list[Point | None]
    # Of optimised code only: the statements of the instructions whose ranges can be trusted,
    sure: dict[int, Statement]
    visible: frozenset[Statement]  # and those that cannot run to their end without one
    own: dict[int, Statement]  # the part of `sure` that shows no sign of being merged either
    checks: dict[int, Check]  # by the pc of the conditional jump


def find_points(code: SourceCode) -> Points:
    points: list[Point | None] = [None] * len(code.bytecode.raw)
    blocks = find_blocks(code)
    owners = {start: _owners(code, block) for start, block in blocks.items()}
    misplaced: set[int] = set()
    if code.is_via_ir:
        misplaced.update(_hoisted(code, blocks, owners))
        for owned in owners.values():
            misplaced.update(_borrowed(code, owned))
            for pc in owned.keys() & misplaced:
                del owned[pc]
    doomed = set() if code.is_plain else doomed_blocks(code, blocks)
    if not code.is_plain:
        trace_flow(blocks, owners)
    for start, block in blocks.items():
        before, line = block.before, None
        hints = {} if code.is_plain else _hints(code, block)
        for pc in block.pcs:
            span, statement, event = code.spans.get(pc), owners[start].get(pc), _event(code, pc)
            if statement and span:
                is_own = statement.head.holds(span) or statement.kind == "assembly"
                site = span if is_own else statement.head
                if event or line != (statement, site.line):
                    may_begin = statement not in before or statement.loop is statement
                    points[pc] = Point(site, statement, event, None, may_begin, len(before) > 1)
                before, line = {statement}, (statement, site.line)
            elif event:
                points[pc] = Point(span, None, event, code.function_at(span))
                if event == "epilogue":  # the same modifier may come next, in another use
                    before, line = set(), None
            elif pc in hints and pc not in misplaced:
                points[pc], line = Point(hints[pc].head, hints[pc], is_hint=True), None
    if code.is_plain:
        return Points(points, {}, frozenset(), {}, {})
    trusted = owners.keys() - merged_blocks(blocks, owners, doomed)
    sure = {pc: one for start in trusted for pc, one in owners[start].items()}
    visible = frozenset(one for start in trusted - doomed for one in owners[start].values())
    unshared = trusted - perhaps_merged_blocks(code, blocks, owners)
    copies = set(_perhaps_copied(code, blocks) if code.is_via_ir else ())
    own = {pc: one for start in unshared for pc, one in owners[start].items() if pc not in copies}
    for start, block in blocks.items():
        for pc in block.pcs:
            if point := points[pc]:
                point.is_sure, point.is_doomed = pc in sure, start in doomed
                point.is_own = pc in own
    return Points(points, sure, visible, own, dict(_checks(code, blocks, own, doomed)))


def _perhaps_copied(code: SourceCode, blocks: dict[int, Block]) -> Iterator[int]:
    """Find short endings that may have been merged, and then copied back with one's ranges."""
    raw, spans = code.bytecode.raw, code.spans
    alike: Counter[tuple[Span | None, int]] = Counter((s, raw[pc]) for pc, s in spans.items())
    returns = Counter(
        (target, code.statement_at(spans.get(pc)))
        for block in blocks.values()
        for pc, target in block.pushed.items()
    )
    for block in blocks.values():
        if not block.pcs or code.bytecode.name_at(last := block.pcs[-1]) == "JUMPI":
            continue
        yield from (pc for pc in block.pcs[:-1] if alike[spans.get(pc), raw[pc]] > 1)
        if code.entries[last].nesting <= 0:
            yield from [last] * (alike[spans.get(last), raw[last]] > 1)
            continue
        # A call is known by the place that it returns to, which one statement pushes once.
        own = code.statement_at(spans.get(last))
        latest = [*block.pushed.items()][-1:]
        tags = [tag for pc, tag in latest if code.statement_at(spans.get(pc)) is own]
        if all(returns[tag, own] != 1 for tag in (last + 1, *tags)):
            yield last


def _checks(
    code: SourceCode, blocks: dict[int, Block], own: dict[int, Statement], doomed: set[int]
) -> Iterator[tuple[int, Check]]:
    """Find each conditional jump that has a failure on one side alone, and whose it is."""
    for block in blocks.values():
        if len(block.pcs) < 2 or code.bytecode.name_at(block.pcs[-1]) != "JUMPI":
            continue
        if sum(side in doomed for side in block.next[-2:]) != 1:
            continue
        for pc in reversed(block.pcs):
            if pc in own:
                chooses_arm = own[pc].kind in ("branch", "loop")
                yield block.pcs[-1], Check(own[pc], pc != block.pcs[-1], chooses_arm)
                break
            opcode = code.bytecode.opcode_at(pc)
            if not (opcode and (opcode.kind in (PUSH, JUMPI) or opcode.name == "ISZERO")):
                break


def _hoisted(code: SourceCode, blocks: dict[int, Block], owners: Owners) -> Iterator[int]:
    """Find what may have been moved out of a loop, and so runs though its statement may not."""
    for start, head in pairwise(blocks):
        block = blocks[start]
        last = code.bytecode.name_at(block.pcs[-1]) if block.pcs else "JUMP"
        falls_in = not last.startswith("JUMP") and head in block.next
        if not (falls_in and comes_round(blocks, head, start)):
            continue
        loop = next((one for one in owners[head].values() if one.kind == "loop"), None)
        for pc in block.pcs:
            statement = owners[start].get(pc) or code.statement_at(code.spans.get(pc))
            is_own = loop and statement and statement.function is loop.function
            is_before = is_own and loop and statement and statement.span.start < loop.span.start
            if not is_before and not has_effect(code, pc):
                yield pc


def _borrowed(code: SourceCode, owned: dict[int, Statement]) -> Iterator[int]:
    """Find what has the range of an equal expression elsewhere: no block goes from arm to arm."""
    effects = sorted(pc for pc in owned if has_effect(code, pc) or code.entries[pc].nesting > 0)
    for pc, statement in owned.items() if effects else ():
        near = owned[next((one for one in effects if one >= pc), effects[-1])]
        is_beside = (near.parent, near.arm) == (statement.parent, statement.arm)
        if near.function is statement.function and not (is_beside or near.is_assembly):
            yield pc


def has_effect(code: SourceCode, pc: int) -> bool:
    opcode = code.bytecode.opcode_at(pc)
    return (
        opcode is None or opcode.kind == SENDS or not (opcode.outputs or opcode.kind in _SHUFFLES)
    )


def _owners(code: SourceCode, block: Block) -> dict[int, Statement]:
    """The instructions that count for a statement."""
    owners: dict[int, Statement] = {}
    working = None  # the statement of the next instruction that does some work
    # Even unoptimised, `if (x) break;` is one conditional jump, which has the range of `break`.
    last = code.bytecode.opcode_at(block.pcs[-1]) if block.pcs else None
    branching = block.pcs[-2:] if last and last.kind == JUMPI else []
    for pc in reversed(block.pcs[: -3 if _chooses_catch(code, block) else None]):
        span, opcode = code.spans.get(pc), code.bytecode.opcode_at(pc)
        statement, kind = code.statement_at(span), opcode.kind if opcode else HALTS
        if not span or not statement or kind == JUMPDEST or statement.kind == "placeholder":
            continue
        if statement.function and span in statement.function.hoisted:
            continue
        is_own = statement.head.holds(span)
        if code.is_plain and pc in branching:
            continue
        if code.is_plain:
            # A loop with no condition has only its jump back, to show that it has gone round.
            if is_own or (kind == PUSH and statement.kind == "loop" and span == statement.span):
                owners[pc] = statement
        elif kind not in _SHUFFLES or code.entries[pc].nesting > 0:
            # Via IR, all of a block of assembly may have the block's range.
            is_telling = statement.kind == "assembly" or (kind == JUMPI and code.contract)
            if is_own or (is_telling and span == statement.span):
                owners[pc] = working = statement
        elif is_own and statement is working:
            owners[pc] = statement
    return owners


def _chooses_catch(code: SourceCode, block: Block) -> bool:
    """Via IR, the test for a `catch` has the range of the last statement of the one before."""
    first = block.pcs[-4] if len(block.pcs) >= 4 else 0
    return not code.is_plain and code.bytecode.raw[first : first + 6] in _CATCH_TESTS


def _hints(code: SourceCode, block: Block) -> dict[int, Statement]:
    """Via IR, a statement's work often has no range, though the constants that it takes have."""
    hints: dict[int, Statement] = {}
    pushers: list[Statement | None] = []  # of the words on the stack
    for pc in block.pcs:
        opcode = code.bytecode.opcode_at(pc)
        if opcode is None or opcode.name == "REVERT":
            return {}
        count = len(opcode.inputs)
        pushers[:0] = [None] * (count - len(pushers))
        if opcode.kind in (PUSH, DUP):
            pushers.append(pusher := code.statement_at(code.spans.get(pc)))
            # `return 1;` does no work at all. No statement comes before a function's first.
            if pusher and pusher.function and pusher is pusher.function.statements[0]:
                hints[pc] = pusher
        elif opcode.kind == SWAP:
            pushers[-1], pushers[-count] = pushers[-count], pushers[-1]
        else:
            taken = [one for one in (pushers.pop() for _ in range(count)) if one]
            pushers += [None] * opcode.outputs
            if taken and opcode.kind not in _SHUFFLES:
                hints[pc] = taken[0]
    return hints


def _event(code: SourceCode, pc: int) -> Event | None:
    opcode, span, nesting = (
        code.bytecode.opcode_at(pc),
        code.spans.get(pc),
        code.entries[pc].nesting,
    )
    if opcode is None or (code.is_plain and span is None):  # its helpers tell nothing
        return None
    if opcode.kind == JUMP and nesting < 0:
        return "return"
    if opcode.kind == JUMP and nesting > 0:
        statement = code.statement_at(span)
        return "placeholder" if statement and statement.kind == "placeholder" else "call"
    if opcode.kind == SENDS or opcode.name == "EXTCODESIZE":
        return "message"
    if opcode.name == "RETURN" and code.is_creation and not code.statement_at(span):
        return "deposit"
    function = code.function_at(span) if code.is_plain else None
    is_ending = function and span and span.end == function.span.end  # it or its body
    if function and opcode.kind == POP and (statement := code.statement_at(span)):
        is_ending = statement.kind == "placeholder"  # of the modifier within, which may be itself
    return "epilogue" if is_ending and function and function.statements else None
