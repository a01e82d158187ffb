"""The user's place in a run, and every way to move it."""

from collections.abc import Generator, Iterator, Mapping

from pyvm.contracts.source.place import Line
from pyvm.debug.inspection import Inspection
from pyvm.debug.moves import Move
from pyvm.debug.timeline import Work, search
from pyvm.errors import InputError
from pyvm.evm.machine import FOREVER, Machine, Stops
from pyvm.formats.scenario.model import Breakpoint, CodeBreakpoint, LineBreakpoint

# A move yields often. It ends with a notice if it had nowhere to go.
Moving = Generator[None, None, str | None]


class _Breakpoints(Mapping[bytes, frozenset[int]]):
    """Worked out for each code as the machine meets it, since some code is yet to be created."""

    def __init__(self, inspection: Inspection, breakpoints: tuple[Breakpoint, ...]) -> None:
        self._inspection = inspection
        self._in_code = [point for point in breakpoints if isinstance(point, CodeBreakpoint)]
        self.lines = {(p.file, p.line) for p in breakpoints if isinstance(p, LineBreakpoint)}
        self._known: dict[bytes, frozenset[int]] = {}

    def __getitem__(self, code: bytes) -> frozenset[int]:
        if code not in self._known:
            name, sources = self._inspection.name_of(code), self._inspection.sources
            pcs = {point.pc for point in self._in_code if point.code == name}
            pcs.update(*(sources.entries(code, *line) for line in self.lines))
            self._known[code] = frozenset(pcs)
        return self._known[code]

    def is_at_pc(self, code: bytes, pc: int) -> bool:
        return CodeBreakpoint(self._inspection.name_of(code), pc) in self._in_code

    def __iter__(self) -> Iterator[bytes]:
        return iter(self._known)

    def __len__(self) -> int:
        return len(self._in_code) + len(self.lines)


class Cursor:
    def __init__(self, inspection: Inspection) -> None:
        self.position = 0
        self._inspection = inspection
        self._timeline = inspection.timeline
        self._is_under_way = False

    def move(self, move: Move, breakpoints: tuple[Breakpoint, ...]) -> Moving:
        timeline, here, self._is_under_way = self._timeline, self.position, False
        stops = _Breakpoints(self._inspection, breakpoints)
        match move["to"]:
            case "step":
                yield from self._go(here + 1)
            case "back":
                yield from self._go(here - 1)
            case "position":
                yield from self._go(int(move["position"]))
            case "end":
                yield from self._go(FOREVER)
            case "over":
                yield from self._proceed(stops, len(self._machine().frames) + 1)
            case "out":
                yield from self._proceed(stops, len(self._machine().frames))
            case "continue":
                yield from self._continue(stops)
            case "reverse":
                yield from self._reverse(stops)
            case "line":
                yield from self._leave_line()
            case "lineBack":
                yield from self._previous_line()
            case "pc":
                return (yield from self._find_pc(int(move["pc"])))
            case "stackOrigin":
                found = search.stack_origin(timeline, here, int(move["index"]))
                return (yield from self._go_to(found, "No step of this call made that word"))
            case "memoryOrigin":
                found = search.memory_origin(timeline, here, int(move["offset"]))
                return (yield from self._go_to(found, "Nothing has written that byte"))
            case "slotOrigin":
                slot = (int(move["address"], 16), int(move["slot"], 16))
                found = search.slot_origin(timeline, here, slot, bool(move["transient"]))
                return (yield from self._go_to(found, "The slot had that value before this call"))
            case other:
                raise InputError(f"there is no move named {other!r}")
        return None

    def pause(self) -> None:
        """A view needs the last step's effects, and one more step is quicker than a replay."""
        if self._is_under_way:
            self._take_observed_step()
        self._is_under_way = False

    def _take_observed_step(self) -> None:
        if self._inspection.effects(self.position):
            self.position += 1

    def _machine(self) -> Machine:
        return self._timeline.seek(self.position)

    def _follow(self, work: Work) -> Work:
        """The cursor goes along, so that Pause leaves it where the run has got to."""
        for _ in work:
            self.position, self._is_under_way = self._timeline.machine.position, True
            yield
        self.position, self._is_under_way = self._timeline.machine.position, False

    def _go(self, position: int) -> Work:
        if abs(position - self.position) == 1 and 0 <= position <= self._timeline.frontier:
            self.position = position
            return
        # The view needs the last step's effects, so stopping just before it saves a replay.
        yield from self._follow(self._timeline.travel(position - 1))
        if position > 0:
            self._take_observed_step()

    def _proceed(self, stops: Stops, floor: int = 0) -> Work:
        self._machine()
        return self._follow(self._timeline.proceed(stops, floor))

    def _go_to(self, looking: search.Search, otherwise: str) -> Moving:
        found = yield from looking
        if found is None:
            return otherwise
        yield from self._go(found)
        return None

    def _find_pc(self, pc: int) -> Moving:
        origin, code = self.position, self._machine().frame.message.code
        stops = {code: frozenset([pc])}
        for start in (origin, 0):
            yield from self._timeline.travel(start)
            machine = self._timeline.machine
            if start == origin or (machine.frame.message.code, machine.frame.pc) != (code, pc):
                yield from self._timeline.proceed(stops)
            if (machine.frame.message.code, machine.frame.pc) == (code, pc):
                self.position = machine.position
                return None
        return f"The run never reaches pc {pc} ({pc:#x}) of this code"

    # A line's instructions lie in several runs, with calls to the compiler's own helpers between
    # them. A visit lasts until another line is reached, and a breakpoint stops once in it. Nor does
    # it stop again when a function or a contract that the line has called returns to it.

    def _line(self, machine: Machine) -> Line | None:
        return self._inspection.sources.line(machine.frame.message.code, machine.frame.pc)

    def _continue(self, stops: _Breakpoints) -> Work:
        while True:
            is_leaving = self._line(self._machine()) in stops.lines
            if is_leaving:
                yield from self._leave_line(stops)
            frame = self._machine().frame
            if not (is_leaving and frame.pc in stops[frame.message.code]):
                yield from self._proceed(stops)
            if self.position == self._timeline.end:
                return
            if not (yield from self._is_resumed(self.position, stops)):
                return

    def _reverse(self, stops: _Breakpoints) -> Work:
        found = self.position
        while True:
            if (line := self._line(self._timeline.seek(found))) in stops.lines:
                found = yield from self._start_of_visit(found, line)
            found = (yield from search.last_stop(self._timeline, found, stops)) or 0
            if (line := self._line(self._timeline.seek(found))) in stops.lines:
                found = yield from self._start_of_visit(found, line)
            if not found or not (yield from self._is_resumed(found, stops)):
                break
        yield from self._go(found)

    def _is_resumed(self, position: int, stops: _Breakpoints) -> Generator[None, None, bool]:
        """Whether this step only goes on with a statement that has a breakpoint and has begun."""
        sources, machine = self._inspection.sources, self._timeline.seek(position)
        frame, depth, line = machine.frame, len(machine.frames) - 1, self._line(machine)
        code, pc, began = frame.message.code, frame.pc, frame.start
        place = sources.place(code, pc)
        if not place or line not in stops.lines or stops.is_at_pc(code, pc):
            return False
        nesting, is_resumed = 0, False

        def decides(step: search.PastStep) -> bool:
            nonlocal nesting, is_resumed
            if step.depth != depth:
                return False
            nesting -= sources.nesting(code, step.pc)
            there = sources.line(code, step.pc)
            if nesting > 0 or (nesting == 0 and there is None):
                return False
            is_resumed = nesting == 0 and there == line and step.pc != pc
            # The later lines of a long statement, such as its arguments, are a part of it.
            is_part = there and there[0] == place.file and place.line < there[1] <= place.end_line
            return nesting < 0 or not is_part

        yield from search.last_step_where(self._timeline, position, decides, began)
        return is_resumed

    def _leave_line(self, stops: _Breakpoints | None = None) -> Work:
        machine = self._machine()
        line = self._line(machine)
        while self.position != self._timeline.end:
            self._timeline.take(lambda machine: machine.run(machine.position + 1))
            self.position = machine.position
            if self._line(machine) not in (line, None):
                return
            if stops and stops.is_at_pc(machine.frame.message.code, machine.frame.pc):
                return
            yield

    def _previous_line(self) -> Work:
        sources, line = self._inspection.sources, self._line(self._machine())
        found = yield from search.last_step_where(
            self._timeline, self.position, lambda s: sources.line(s.code, s.pc) not in (line, None)
        )
        if found is not None:
            found = yield from self._start_of_visit(found, self._line(self._timeline.seek(found)))
        yield from self._go(found or 0)

    def _start_of_visit(self, position: int, line: Line | None) -> Generator[None, None, int]:
        start = position

        def is_elsewhere(step: search.PastStep) -> bool:
            nonlocal start
            there = self._inspection.sources.line(step.code, step.pc)
            start = step.position if there == line else start
            return there not in (line, None)

        yield from search.last_step_where(self._timeline, position, is_elsewhere)
        return start
