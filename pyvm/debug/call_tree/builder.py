"""Runs one call of a scenario, and notes what happens in it as nodes of the call tree."""

from collections import deque
from collections.abc import Generator, Iterable
from dataclasses import dataclass

from pyvm.contracts.decoding.token_transfers import token_transfers
from pyvm.debug.call_tree.functions import Boundary, arguments_at, count_of
from pyvm.debug.call_tree.nodes import BalanceChange, Emitted, Fact, Failure, Node, Transfer, Write
from pyvm.debug.timeline.calls import KEPT_BYTES, CallRecord, call_record
from pyvm.evm.frame import Frame
from pyvm.evm.machine import FOREVER, Machine
from pyvm.evm.words import ADDRESS_MASK, Address
from pyvm.execution.calls import PreparedCall
from pyvm.execution.origins import WATCHED_OPCODES, OriginTracer
from pyvm.execution.stops import OpcodeStops
from pyvm.execution.world import changes_of

_SSTORE, _TSTORE, _SELFDESTRUCT = 0x55, 0x5D, 0xFF
_LOGS = range(0xA0, 0xA5)
_STRIDE = 8_192
_NODE_BYTES = 300


@dataclass
class Nodes:
    """The tree, flat and in order. Once its room is spent, only the scenario's calls are added."""

    room: int  # in bytes
    items: list[Node]
    codes: dict[Address, bytes]  # of the accounts that the calls have come to


@dataclass(slots=True)
class _Open:
    """A call or a function that has begun."""

    node: Node | None  # none if there was no room
    level: int | None  # of a function, in the call stack
    gas: int


class Builder:
    """An observer, with a machine of its own."""

    def __init__(self, prepared: PreparedCall, nodes: Nodes, functions: Iterable[Boundary]) -> None:
        self._call, self._nodes, self._functions = prepared.index, nodes, deque(functions)
        self._first = len(nodes.items)
        self._kept_from_arguments = nodes.room * 3 // 4  # or they would crowd out later calls
        self._open: list[_Open] = []
        self._origins = OriginTracer()
        self._is_debug_build = prepared.runs_debug_code
        self.machine: Machine = prepared.start(self)

    def work(self) -> Generator[None, None, None]:
        """Run to the end, in slices. It raises a LimitError as the debugger would."""
        machine, functions = self.machine, self._functions
        stops = OpcodeStops(bytes([_SSTORE, _TSTORE, _SELFDESTRUCT, *_LOGS, *WATCHED_OPCODES]))
        failing = OpcodeStops(WATCHED_OPCODES)
        try:
            while machine.outcome is None:
                while functions and functions[0].step <= machine.position:
                    self._cross(functions.popleft())
                due, until = functions[0].step if functions else FOREVER, machine.position + _STRIDE
                is_full = self._nodes.room < 0
                if machine.run(min(due, until), failing if is_full else stops, exact=due <= until):
                    self._take_watched_step()
                yield
            for address, account in changes_of(machine).items():
                before = machine.state.original(address).balance
                if before != (after := account.balance if account else 0):
                    self._add(BalanceChange(address, before, after), machine.position, depth=1)
        finally:
            self._finish()

    def entered(self, machine: Machine, frame: Frame) -> None:
        self._origins.entered(machine, frame)
        message, step = frame.message, max(frame.start - 1, 0)
        record = call_record(machine, frame, None)
        self._begin(record, step, None, message.gas, record.size)
        if not message.creates:
            self._nodes.codes.setdefault(message.code_address, message.code)
        if message.value and message.kind not in ("DELEGATECALL", "CALLCODE"):
            self._add(Transfer(message.caller, message.address, message.value), step)

    def left(self, machine: Machine, frame: Frame) -> None:
        self._origins.left(machine, frame)
        outcome, origin, step = frame.outcome, self._origins.latest, machine.position
        assert outcome is not None
        failure = None
        if not outcome.success:
            began_here = origin is None or origin.outcome is outcome
            failure = Failure(origin.step if origin else 0, began_here)
        while self._open[-1].level is not None:
            if node := self._end(step, outcome.gas_left):
                node.failure = failure
        if node := self._end(step, outcome.gas_left):
            assert isinstance(node.fact, CallRecord)
            node.fact.finish(step, outcome)
            node.failure = failure
            self._nodes.room -= min(len(outcome.output), KEPT_BYTES)
        if frame.message.creates and outcome.success:
            self._nodes.codes[frame.message.address] = outcome.output

    def _cross(self, boundary: Boundary) -> None:
        step, gas = self.machine.position, self.machine.frame.gas_left
        if boundary.entered:
            self._begin(boundary.entered, step, boundary.level, gas)
            has_room = self._nodes.room > self._kept_from_arguments
            if node := self._open[-1].node:
                node.caller = boundary.caller
            if node and boundary.location and has_room:
                node.arguments = arguments_at(boundary.location, self.machine.frame)
                self._nodes.room -= _NODE_BYTES * count_of(node.arguments)
            return
        while (level := self._open[-1].level) is not None and level > boundary.level:
            self._end(step, gas)

    def _take_watched_step(self) -> None:
        machine, frame, step = self.machine, self.machine.frame, self.machine.position
        state, own, code, top = (
            machine.state,
            frame.message.address,
            frame.message.code,
            frame.stack[-2:],
        )
        opcode, depth, logs = code[frame.pc], len(self._open), len(state.logs)
        self._origins.before(frame)
        fact: Fact | None = None
        if opcode == _SSTORE and len(top) == 2:
            fact = Write("SSTORE", own, code, top[1], state.value((own, top[1])), top[0])
        elif opcode == _TSTORE and len(top) == 2:
            fact = Write("TSTORE", own, code, top[1], state.transient.get((own, top[1]), 0), top[0])
        elif opcode == _SELFDESTRUCT and top and (balance := state.balance(own)):
            fact = Transfer(own, top[-1] & ADDRESS_MASK, balance, opcode="SELFDESTRUCT")
        machine.run(step + 1)
        if frame.outcome and frame.outcome.faulted:
            return
        if opcode in _LOGS and len(state.logs) > logs:
            log = state.logs[logs]
            kept = log._replace(data=log.data[:KEPT_BYTES])
            self._add(Emitted(kept, code), step, depth, len(kept.data))
            for each in token_transfers(log):
                self._add(Transfer(*each, token=own), step, depth)
        elif fact and not (isinstance(fact, Write) and fact.before == fact.after):
            self._add(fact, step, depth)

    def _begin(self, fact: Fact, step: int, level: int | None, gas: int, size: int = 0) -> None:
        node = self._add(fact, step, size=size)
        self._open.append(_Open(node, level, gas))

    def _end(self, step: int, gas_left: int) -> Node | None:
        ended = self._open.pop()
        if ended.node:
            is_real = ended.level is None or not self._is_debug_build  # as a whole call's is
            ended.node.end, ended.node.gas = step, ended.gas - gas_left if is_real else None
        return ended.node

    def _add(self, fact: Fact, step: int, depth: int | None = None, size: int = 0) -> Node | None:
        depth = len(self._open) if depth is None else depth
        if self._nodes.room < 0 and depth:
            return None
        self._nodes.room -= _NODE_BYTES + size
        self._nodes.items.append(node := Node(fact, self._call, depth, step))
        return node

    def _finish(self) -> None:
        """Count the nodes beneath each, and mark those that a failure undid."""
        items = self._nodes.items
        around: list[tuple[int, Node]] = []
        for index in range(self._first, len(items) + 1):
            while len(around) > (items[index].depth if index < len(items) else 0):
                begun, node = around.pop()
                node.size = index - begun - 1
            if index < len(items):
                node = items[index]
                if around and not isinstance(node.fact, BalanceChange):
                    node.is_undone = around[-1][1].is_undone or around[-1][1].failure is not None
                around.append((index, node))
