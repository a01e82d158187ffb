"""Walks the code from one pc with a symbolic stack, and writes down what has to happen.

PUSH, DUP, SWAP and POP only move symbols, so they leave nothing behind. Constant jumps are
followed. At a JUMPI, the walk takes the way that the stepper has seen more often.
"""

from pyvm.opcodes import Opcode
from pyvm.opcodes.record import DUP, HALTS, JUMP, JUMPDEST, JUMPI, PC, POP, PUSH, SENDS, SWAP
from pyvm.stepper import Stepper
from pyvm.stretches import BOUNDARY
from pyvm.translator import MOST_STEPS
from pyvm.translator.inlining import Inlined, Template, bind, inlined
from pyvm.translator.paths import Action, Branch, Call, Exit, Line, Path, Point, Repeat
from pyvm.translator.values import Value, as_test, constant, negate, variable
from pyvm.words import MASK

_BOTH_WAYS = 5  # a block takes in the less usual way too, if one pass in this many goes there
_MOST_NESTED_BRANCHES = 8
_MOST_NESTED_OPERATORS = 24


class Trace:
    def __init__(
        self, stepper: Stepper, entry: int, seams: set[int], loop: int | None, bold: bool
    ) -> None:
        """It ends at any of the `seams`, but goes on through the head of `loop`, which has an
        early exit to `entry`. A `bold` trace leaves rare cases to the stepper: a zero divisor,
        and a read that makes memory grow."""
        self.entry = entry
        self.slots: list[Value] = []  # the real stack's words at the start, top first
        self.growth = 0  # the most by which the stack rises
        self.steps = 0  # of the longest path
        self.gas = 0  # of the dearest path
        self.repeats: list[Point] = []
        self.landings: list[int] = []  # where its jumps lead
        self.cuts: list[int] = []  # where it ends only because it is full
        self.side_exits: list[Point] = []
        self._stepper = stepper
        self._code = stepper.code
        self._ends = seams | stepper.stops if stepper.stops else seams
        self._loop = loop
        self._bold = bold
        self._room = MOST_STEPS
        self._variables = 0
        path = Path(entry)
        if entry not in stepper.stops:
            self._follow(path)
        self.actions = path.actions
        self.size = MOST_STEPS - self._room

    def _follow(self, path: Path) -> None:
        code, words = self._code, path.words
        while opcode := self._next_opcode(path):
            pc, kind, needed = path.pc, opcode.kind, len(opcode.inputs)
            self._room -= 1
            while len(words) < needed:
                self._reach_deeper(path)

            if kind == PUSH:
                words.append(constant(code.operand_at(pc, opcode.immediate)))
            elif kind == DUP:
                words.append(words[-needed])
            elif kind == SWAP:
                words[-1], words[-needed] = words[-needed], words[-1]
            elif kind == POP:
                words.pop()
            elif kind == PC:
                words.append(constant(pc))
            elif kind in (JUMP, JUMPI):
                if self._jump(path, opcode, kind == JUMP or self._branch(path, opcode)):
                    continue
                return
            elif body := inlined(opcode):
                self._inline(path, opcode, body)
            elif kind != JUMPDEST:
                self._call(path, opcode)
            if len(words) - path.consumed > self.growth:
                self.growth = len(words) - path.consumed
            path.steps += 1
            path.gas += opcode.price(code.fork)
            path.pc = pc + 1 + opcode.immediate
            path.crossed_boundary = pc // BOUNDARY != path.pc // BOUNDARY

    def _next_opcode(self, path: Path) -> Opcode | None:
        """None once the path has been brought to an end."""
        pc = path.pc
        opcode = self._code.opcode_at(pc)
        if pc == self.entry and path.steps and len(path.words) == path.consumed:
            self.repeats.append(path.point())
            self._close(path, Repeat(self.repeats[-1]))
            return None
        if pc == self._loop and not path.rejoined and pc not in self._stepper.stops:
            path.rejoined = True
            return opcode
        if opcode is None or opcode.kind in (SENDS, HALTS) or (pc in self._ends and path.steps):
            pass
        elif self._room <= 0 or (path.crossed_boundary and path.steps > MOST_STEPS - BOUNDARY):
            self.cuts.append(pc)
        elif opcode.kind != JUMPDEST or not self._has_been_here(path):
            return opcode
        self._close(path, Exit(path.point(), constant(pc)))
        return None

    def _has_been_here(self, path: Path) -> bool:
        """A loop is better as a block of its own. Return addresses on the stack tell it from a
        second call of a function."""
        jumpdests = self._code.jumpdests
        place = (path.pc, *[word.low for word in path.words if word.low == word.high in jumpdests])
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
        if path.rejoined and self.entry in (path.words[-1].low, path.pc + 1):
            taken, rare = self.entry != path.pc + 1, 1  # the other way is that loop's business
        unusual = negate(test) if taken else test
        if rare == 0 and jumps + falls > 0:
            path.act(Line("if {0}: raise Leave", (unusual,), path.point()))
        else:
            side = Path(path.pc, path)
            side.assume(test, not taken)
            if self._jump(side, opcode, not taken):
                common = rare * _BOTH_WAYS > jumps + falls and not path.rejoined
                self._follow_side(side, common)
            side.forget()
            path.act(Branch(unusual, side.actions))
        path.assume(test, taken)
        return taken

    def _follow_side(self, side: Path, common: bool) -> None:
        if side.nesting < _MOST_NESTED_BRANCHES and (common or side.pc == self.entry):
            kept = min(self._room // 2, BOUNDARY)  # for the usual way
            self._room -= kept
            self._follow(side)
            self._room += kept
        else:
            self.side_exits.append(side.point())
            self._close(side, Exit(side.point(), constant(side.pc)))

    def _jump(self, path: Path, opcode: Opcode, taken: bool) -> bool:
        """Say whether the path can go on."""
        destination = path.words[-1] if taken else constant(path.pc + 1)
        if taken and destination.op != "constant":
            path.act(Line("if {0} not in jumpdests: raise Leave", (destination,), path.point()))
        elif taken and destination.low not in self._code.jumpdests:
            self._close(path, Line("raise Leave", (), path.point()))
            return False
        del path.words[-len(opcode.inputs) :]
        path.steps += 1
        path.gas += opcode.price(self._code.fork)
        if destination.op != "constant":
            self._close(path, Exit(path.point(), destination))
            return False
        path.pc = destination.low
        self.landings.append(path.pc)
        return True

    def _inline(self, path: Path, opcode: Opcode, body: Inlined) -> None:
        words = path.words
        start = len(words) - len(opcode.inputs)
        computation = (opcode, *words[start:])
        known = path.word_at(words[-1]) if opcode.reads else path.computed.get(computation)
        if known:
            words[start:] = [known]
            return
        scope = dict(zip(opcode.inputs, reversed(words), strict=False))
        if body.divisor and self._bold:
            path.require_nonzero(scope[body.divisor])
        for name, build in body.locals:
            scope[name] = build(scope)
        may_raise = body.room is None
        if body.room and opcode.reads and self._bold:
            may_raise = path.presume_room(body.room.text, offset=words[-1])
        elif body.room:
            path.make_room(body.room.text, body.room.fill(scope), offset=words[-1])

        result = None
        if isinstance(body.result, Template):
            result = self._new_variable() if opcode.outputs else None
            text = f"{result.name} = {body.result.text}" if result else body.result.text
            if may_raise:
                path.act(Line(text, body.result.fill(scope), path.point()))
            else:
                path.actions.append(Line(text, body.result.fill(scope), None))
        else:
            result = body.result(scope)
            if result.depth > _MOST_NESTED_OPERATORS:
                deep = result
                result = self._new_variable(max(deep.low, 0), min(deep.high, MASK))
                path.act(Line(f"{result.name} = {{0}}", (deep,), None))
            path.computed[computation] = result
        if opcode.writes:
            path.has_written(words[-1], words[-2] if opcode.writes[1] == 32 else None)
        elif opcode.reads and result:
            path.has_read(words[-1], result)
        words[start:] = [result] if result else []

    def _call(self, path: Path, opcode: Opcode) -> None:
        count, before = len(opcode.inputs), path.point()
        inputs = tuple(path.words[: -count - 1 : -1])
        if opcode.writes:
            path.has_written(inputs[0], None)
        holes = "".join(f", {{{index}}}" for index in range(count))
        text = f"{bind(opcode.name, opcode.body)}(frame{holes})"
        del path.words[len(path.words) - count :]
        if opcode.outputs:
            path.words.append(self._new_variable())
            text = f"{path.words[-1].name} = {text}"
        line = Line(text, inputs, before)
        gas = path.gas + opcode.price(self._code.fork)
        after = Point(path.pc + 1, path.steps + 1, gas, path.consumed, tuple(path.words))
        path.act(line if opcode.inline else Call(line, after))

    def _new_variable(self, low: int = 0, high: int = MASK) -> Value:
        self._variables += 1
        return variable(f"v{self._variables}", low, high)

    def _close(self, path: Path, last: Action) -> None:
        self.steps, self.gas = max(self.steps, path.steps), max(self.gas, path.gas)
        path.act(last)
