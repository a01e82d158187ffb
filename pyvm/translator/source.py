"""Writes a trace as the source of one Python function.

The function takes all of the dearest path's static gas at its start, and each exit gives back
what its own path did not use. It returns None if gas, stack or steps are short, and otherwise
the next pc, the steps that are left, and the gas to give back. Only integers come from the code.
"""

from collections.abc import Iterable

from pyvm.frame import STACK_LIMIT
from pyvm.translator.paths import Action, Branch, Call, Exit, Line, Point, Repeat
from pyvm.translator.tracer import Trace
from pyvm.translator.values import Value, constant

Row = tuple[str, tuple[Value, ...]]  # a line's text, and the values that fill its holes

# How tightly each operator binds in Python, and how tightly its operands have to. Brackets that
# can be left out are, as they are slow to compile.
_TIGHTNESS = {
    "if": (0, 1, 1, 0),
    "not": (1, 1),
    **dict.fromkeys(["<", "=="], (2, 3, 3)),
    "|": (3, 3, 4),
    "^": (4, 4, 5),
    "&": (5, 5, 6),
    **dict.fromkeys(["<<", ">>"], (6, 6, 7)),
    **dict.fromkeys(["+", "-"], (7, 7, 8)),
    **dict.fromkeys(["*", "//", "%"], (8, 8, 9)),
}
_ATOM = 9


class Source:
    def __init__(self, trace: Trace) -> None:
        self.lines: list[str] = []
        # By line number: where a raise there leaves the frame, and whether it was in a Call.
        self.points: dict[int, tuple[Point, bool]] = {}
        self._trace = trace
        self._named: list[Value] = []
        self._names = 0
        self._carried = self._carried_slots()
        self._exits: dict[int, Row] = {}

        start = Exit(Point(trace.entry, 0, trace.gas, 0, ()), constant(trace.entry))
        self._count_uses([*trace.actions, start])
        short = f"left < {trace.steps} or frame.gas < {trace.gas}"
        fits = f"{len(trace.slots)} <= len(stack) <= {STACK_LIMIT - trace.growth}"
        self.lines += [
            "def block(frame, stack, left, jumpdests):",
            f" if {short} or not {fits}: return",
        ]
        self._load_slots()
        if trace.repeats:
            self.lines += [" while True:", f"  frame.gas -= {trace.gas}"]
            self._again = f"if not ({short}): continue"
            self._stop = start
            self._write(trace.actions, "  ")
        else:
            self.lines.append(f" frame.gas -= {trace.gas}")
            self._write(trace.actions, " ")

    def _carried_slots(self) -> set[Value]:
        """The words that a loop changes. They stay in variables, so the real stack is stale."""
        pairs = (pair for point in self._trace.repeats for pair in self._replacements(point))
        return {slot for slot, word in pairs if word is not slot}

    def _replacements(self, point: Point) -> Iterable[tuple[Value, Value]]:
        return zip(self._trace.slots[: point.consumed], reversed(point.words), strict=True)

    def _count_uses(self, actions: list[Action]) -> None:
        for action in actions:
            if isinstance(action, Branch):
                _use((action.test,))
                self._count_uses(action.body)
            elif isinstance(action, Exit):
                row = self._exits[id(action)] = self._exit_row(action)
                _use(row[1])
            elif isinstance(action, Repeat):
                _use(word for slot, word in self._replacements(action.point) if word is not slot)
            else:
                _use(action.line.holes if isinstance(action, Call) else action.holes)

    def _exit_row(self, action: Exit) -> Row:
        """Bring the real stack up to date, touching as little of it as possible, and return."""
        point, slots = action.point, self._trace.slots
        words = [*reversed(slots[point.consumed :]), *point.words]
        old = slots[::-1]
        changed = [
            index
            for index, word in enumerate(words)
            if index >= len(old) or word is not old[index] or word in self._carried
        ]
        if len(changed) > 2 or len(words) > len(old):
            holes = words[changed[0] :]
            listed = "".join(f"{{{index}}}," for index in range(len(holes)))
            replaced = len(old) - changed[0]
            text = f"stack[-{replaced}:] = {listed}; " if replaced else f"stack += {listed}; "
        else:
            holes = [words[index] for index in changed]
            text = "".join(
                f"stack[{index - len(old)}] = {{{hole}}}; " for hole, index in enumerate(changed)
            )
            if len(words) < len(old):
                text += f"del stack[{len(words) - len(old)}:]; "
        text += f"return {{{len(holes)}}}, left - {point.steps}, {self._trace.gas - point.gas}"
        return text, (*holes, action.destination)

    def _load_slots(self) -> None:
        slots = self._trace.slots
        used = [depth for depth, slot in enumerate(slots, 1) if slot.uses or slot in self._carried]
        if len(used) > 3:
            names = ", ".join(slot.name for slot in reversed(slots[: used[-1]]))
            self.lines.append(f" {names} = stack[-{used[-1]}:]")
        else:
            self.lines += [f" s{depth} = stack[-{depth}]" for depth in used]

    def _write(self, actions: list[Action], indent: str) -> None:
        for action in actions:
            if isinstance(action, Line):
                self._emit(indent, action.text, action.holes)
                self._note(action.point, failed=False)
            elif isinstance(action, Exit):
                self._emit(indent, *self._exits[id(action)])
            elif isinstance(action, Branch):
                self._write_branch(action, indent)
            elif isinstance(action, Call):
                self._write_call(action, indent)
            else:
                self._write_repeat(action.point, indent)

    def _write_branch(self, branch: Branch, indent: str) -> None:
        self._emit(indent, "if {0}:", (branch.test,))
        outside = len(self._named)
        self._write(branch.body, indent + " ")
        for value in self._named[outside:]:
            value.name = ""  # the other way has not computed it
        del self._named[outside:]

    def _write_call(self, call: Call, indent: str) -> None:
        held = self._trace.gas - call.after.gas
        text = f"frame.gas += {held}; {call.line.text}; frame.gas -= {held}"
        self._emit(indent, text, call.line.holes)
        self._note(call.line.point, failed=True)
        self.lines.append(f"{indent}if frame.gas < 0: raise Leave")
        self._note(call.after, failed=False)

    def _write_repeat(self, point: Point, indent: str) -> None:
        changes = {slot: word for slot, word in self._replacements(point) if word is not slot}
        if changes:
            names = ", ".join(slot.name for slot in changes)
            holes = ", ".join(f"{{{index}}}" for index in range(len(changes)))
            self._emit(indent, f"{names} = {holes}", tuple(changes.values()))
        if point.gas < self._trace.gas:
            self.lines.append(f"{indent}frame.gas += {self._trace.gas - point.gas}")
        self.lines += [f"{indent}left -= {point.steps}", indent + self._again]
        self._write([self._stop], indent)

    def _note(self, point: Point | None, failed: bool) -> None:
        if point:
            self.points[len(self.lines)] = (point, failed)

    def _emit(self, indent: str, text: str, holes: tuple[Value, ...]) -> None:
        filled = text.format(*[hole.name or self._spell(hole, indent, _ATOM) for hole in holes])
        self.lines.append(indent + filled)

    def _spell(self, value: Value, indent: str, tightness: int) -> str:
        """A value that is used once stands where it is used. A shared one gets a variable."""
        own, *wanted = _TIGHTNESS[value.op]
        parts = [
            arg.name or self._spell(arg, indent, needs)
            for arg, needs in zip(value.args, wanted, strict=True)
        ]
        if value.op == "if":
            text = f"{parts[1]} if {parts[0]} else {parts[2]}"
        elif value.op == "not":
            text = f"not {parts[0]}"
        else:
            text = f"{parts[0]} {value.op} {parts[1]}"
        if value.uses == 1:
            return text if own >= tightness else f"({text})"
        self._names += 1
        value.name = f"t{self._names}"
        self._named.append(value)
        self.lines.append(f"{indent}{value.name} = {text}")
        return value.name


def _use(values: Iterable[Value]) -> None:
    for value in values:
        value.uses += 1
        if value.uses == 1:
            _use(value.args)
