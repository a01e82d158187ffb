"""Walks the code from one pc with a symbolic stack, and writes down what has to happen.

PUSH, DUP, SWAP and POP only move symbols, so they leave nothing behind. Constant jumps are
followed. At a JUMPI, the walk takes the way that the stepper has seen more often.
"""

from typing import NamedTuple

from pyvm.opcodes import Opcode
from pyvm.opcodes.record import DUP, HALTS, JUMP, JUMPDEST, JUMPI, PC, POP, PUSH, SENDS, SWAP
from pyvm.stepper import Stepper
from pyvm.translator import MOST_STEPS
from pyvm.translator.inlining import Template, bind, inlined
from pyvm.translator.values import Value, as_test, constant, negate, variable
from pyvm.words import MASK

SIDE_RATIO = 5
_MOST_NESTED_BRANCHES = 8
_MOST_NESTED_OPERATORS = 24


class Point(NamedTuple):
    """The frame just before an instruction, as far as it differs from the block's start."""

    pc: int
    steps: int
    gas: int  # static gas only
    consumed: int  # words of the real stack that `words` replaces
    words: tuple[Value, ...]


class Line(NamedTuple):
    """Python that has to run here. If it raises, the stepper takes over from `point`."""

    text: str
    holes: tuple[Value, ...]
    point: Point


class Call(NamedTuple):
    """A line that has to see the true gas, and cannot be run a second time."""

    line: Line
    after: Point


class Branch(NamedTuple):
    test: Value
    body: list["Action"]


class Exit(NamedTuple):
    point: Point
    destination: Value


class Repeat(NamedTuple):
    point: Point


Action = Line | Call | Branch | Exit | Repeat


class Path:
    """One way through the block."""

    def __init__(self, start: Point, seen: set[object], nesting: int) -> None:
        self.pc, self.steps, self.gas, self.consumed = start[:4]
        self.words = list(start.words)
        self.seen = seen
        self.nesting = nesting
        self.actions: list[Action] = []

    def point(self) -> Point:
        return Point(self.pc, self.steps, self.gas, self.consumed, tuple(self.words))


class Trace:
    def __init__(self, stepper: Stepper, entry: int) -> None:
        self.entry = entry
        self.slots: list[Value] = []  # the real stack's words at the start, top first
        self.growth = 0  # the most by which the stack rises
        self.steps = 0  # of the longest path
        self.gas = 0  # of the dearest path
        self.repeats: list[Point] = []
        self.landings: list[int] = []  # where its jumps lead
        self.cuts: list[int] = []  # where it ends only because it is full
        self._stepper = stepper
        self._code = stepper.code
        self._room = MOST_STEPS
        self._variables = 0
        self.actions = self._follow(Path(Point(entry, 0, 0, 0, ()), set(), 0))
        self.size = MOST_STEPS - self._room

    def _follow(self, path: Path) -> list[Action]:
        code, stops, words = self._code, self._stepper.stops, path.words
        while True:
            pc = path.pc
            opcode = code.opcode_at(pc)
            if opcode is None or opcode.kind in (SENDS, HALTS) or pc in stops:
                return self._end(path, constant(pc))
            kind, needed = opcode.kind, len(opcode.inputs)
            if self._room <= 0:
                self.cuts.append(pc)
                return self._end(path, constant(pc))
            if pc == self.entry and path.steps and len(words) == path.consumed:
                self.repeats.append(path.point())
                return self._close(path, Repeat(self.repeats[-1]))
            if kind == JUMPDEST and self._has_been_here(path):
                return self._end(path, constant(pc))  # a loop is better as a block of its own
            self._room -= 1
            while len(words) < needed:
                self._reach_deeper(path)

            if kind == PUSH:
                words.append(constant(code.operand_at(pc, opcode)))
            elif kind == DUP:
                words.append(words[-needed])
            elif kind == SWAP:
                words[-1], words[-needed] = words[-needed], words[-1]
            elif kind == POP:
                words.pop()
            elif kind == PC:
                words.append(constant(pc))
            elif kind in (JUMP, JUMPI):
                taken = kind == JUMP or self._branch(path, opcode)
                if not self._jump(path, opcode, taken):
                    return path.actions
                continue
            elif kind != JUMPDEST:
                self._apply(path, opcode)
            self._count(path, opcode)
            path.pc = pc + 1 + opcode.immediate

    def _count(self, path: Path, opcode: Opcode) -> None:
        path.steps += 1
        path.gas += opcode.price(self._code.fork)
        if len(path.words) - path.consumed > self.growth:
            self.growth = len(path.words) - path.consumed

    def _has_been_here(self, path: Path) -> bool:
        """Return addresses on the stack tell a second call of a function from a loop."""
        jumpdests = self._code.jumpdests
        returns = [word.low for word in path.words if word.low == word.high in jumpdests]
        place = (path.pc, *returns)
        if place in path.seen:
            return True
        path.seen.add(place)
        return False

    def _reach_deeper(self, path: Path) -> None:
        if path.consumed == len(self.slots):
            self.slots.append(variable(f"s{path.consumed + 1}"))
        path.words.insert(0, self.slots[path.consumed])
        path.consumed += 1

    def _branch(self, path: Path, opcode: Opcode) -> bool:
        """Deal with the less usual way out of a JUMPI, and say whether the usual one jumps."""
        test = as_test(path.words[-2])
        if test.op == "constant":
            return bool(test.low)
        jumps, falls = (self._stepper.branches.get(key, 0) for key in (~path.pc, path.pc))
        taken, rare = jumps > falls, min(jumps, falls)
        unusual = negate(test) if taken else test
        if rare == 0 and jumps + falls > 0:
            path.actions.append(Line("if {0}: raise Leave", (unusual,), path.point()))
            return taken

        side = Path(path.point(), set(path.seen), path.nesting + 1)
        if self._jump(side, opcode, not taken):
            if side.pc == self.entry or (
                rare * SIDE_RATIO > jumps + falls and side.nesting < _MOST_NESTED_BRANCHES
            ):
                kept = self._room // 2
                self._room -= kept
                self._follow(side)
                self._room += kept
            else:
                self._end(side, constant(side.pc))
        path.actions.append(Branch(unusual, side.actions))
        return taken

    def _jump(self, path: Path, opcode: Opcode, taken: bool) -> bool:
        """Say whether the path can go on."""
        destination = path.words[-1] if taken else constant(path.pc + 1)
        if taken and destination.op != "constant":
            check = "if {0} not in jumpdests: raise Leave"
            path.actions.append(Line(check, (destination,), path.point()))
        elif taken and destination.low not in self._code.jumpdests:
            self._close(path, Line("raise Leave", (), path.point()))
            return False
        del path.words[-len(opcode.inputs) :]
        self._count(path, opcode)
        if destination.op != "constant":
            self._end(path, destination)
            return False
        path.pc = destination.low
        self.landings.append(path.pc)
        return True

    def _apply(self, path: Path, opcode: Opcode) -> None:
        words, count = path.words, len(opcode.inputs)
        inputs = tuple(words[: -count - 1 : -1])
        body = inlined(opcode)
        if body is None:
            self._call(path, opcode, inputs)
            return

        scope = dict(zip(opcode.inputs, inputs, strict=True))
        for name, build in body.locals:
            scope[name] = build(scope)
        for text, holes in body.effects:
            path.actions.append(Line(text, tuple([hole(scope) for hole in holes]), path.point()))
        result = None
        if isinstance(body.result, Template):
            text, holes = body.result
            result = self._compute_now(path, text, tuple([hole(scope) for hole in holes]))
        elif body.result is not None:
            result = body.result(scope)
            if result.depth > _MOST_NESTED_OPERATORS:
                low, high = max(result.low, 0), min(result.high, MASK)
                result = self._compute_now(path, "{0}", (result,))
                result.low, result.high = low, high
        words[len(words) - count :] = [] if result is None else [result]

    def _compute_now(self, path: Path, text: str, holes: tuple[Value, ...]) -> Value:
        result = self._new_variable()
        path.actions.append(Line(f"{result.name} = {text}", holes, path.point()))
        return result

    def _call(self, path: Path, opcode: Opcode, inputs: tuple[Value, ...]) -> None:
        holes = "".join(f", {{{index}}}" for index in range(len(inputs)))
        text = f"{bind(opcode.name, opcode.body)}(frame{holes})"
        before = path.point()
        del path.words[len(path.words) - len(inputs) :]
        if opcode.outputs:
            path.words.append(self._new_variable())
            text = f"{path.words[-1].name} = {text}"
        gas = path.gas + opcode.price(self._code.fork)
        after = Point(path.pc + 1, path.steps + 1, gas, path.consumed, tuple(path.words))
        path.actions.append(Call(Line(text, inputs, before), after))

    def _new_variable(self) -> Value:
        self._variables += 1
        return variable(f"v{self._variables}")

    def _end(self, path: Path, destination: Value) -> list[Action]:
        return self._close(path, Exit(path.point(), destination))

    def _close(self, path: Path, last: Action) -> list[Action]:
        self.steps, self.gas = max(self.steps, path.steps), max(self.gas, path.gas)
        path.actions.append(last)
        return path.actions
