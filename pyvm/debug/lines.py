"""The lines of a run: where a visit to one begins, and which comes before or after a step.

In hex or mnemonics, a visit begins at a line's first instruction and at each JUMPDEST on it. In
compiled code a line's instructions lie in several runs, with the compiler's own helpers between
them, so it takes the steps before to tell.
"""

from collections.abc import Generator

from pyvm.contracts.source.place import Line
from pyvm.debug.places import EDITOR, Places
from pyvm.debug.timeline import Timeline
from pyvm.debug.timeline.search import PastStep, Search, last_step_where


class Lines:
    def __init__(self, places: Places, timeline: Timeline) -> None:
        self._places, self._timeline = places, timeline

    def entries(self, code: bytes, line: Line) -> list[int]:
        """Every pc at which a visit to this line may begin."""
        return self._places.entries(code, *line)

    def is_visit(self, position: int, line: Line) -> Generator[None, None, bool]:
        """Whether a visit begins at this step, which is at one of the line's entries.

        None does when a function or a contract that the line has called returns to it.
        """
        if line[0] == EDITOR:
            return True
        yield from self._timeline.travel(position)
        places, frame = self._places, self._timeline.machine.frame
        code, pc, depth = frame.message.code, frame.pc, len(self._timeline.machine.frames) - 1
        place = places.place(code, pc)
        if place is None or places.line(code, pc) != line:
            return True
        nesting, is_resumed = 0, False

        def decides(step: PastStep) -> bool:
            nonlocal nesting, is_resumed
            if step.depth != depth:
                return False
            nesting -= places.nesting(code, step.pc)
            there = places.line(code, step.pc)
            if nesting > 0 or (nesting == 0 and there is None):
                return False
            is_resumed = nesting == 0 and there == line and step.pc != pc
            # The later lines of a long statement, such as its arguments, are a part of it.
            is_part = there and there[0] == place.file and place.line < there[1] <= place.end_line
            return nesting < 0 or not is_part

        yield from last_step_where(self._timeline, position, decides, frame.start)
        return not is_resumed

    def next_line(self, position: int) -> Search:
        """The first step after this one that comes onto a line."""
        timeline, machine = self._timeline, self._timeline.machine
        yield from timeline.travel(position)
        line = self._places.line(machine.frame.message.code, machine.frame.pc)
        while machine.position != timeline.end:
            timeline.stride(machine.position + 1)
            if self._comes_onto_line(machine.frame.message.code, machine.frame.pc, line):
                return machine.position
            yield
        return None

    def previous_line(self, position: int) -> Search:
        """The last step before this one that comes onto a line."""
        found: PastStep | None = None

        def is_before_it(step: PastStep) -> bool:
            nonlocal found
            line = self._places.line(step.code, step.pc)
            if line and found and self._comes_onto_line(found.code, found.pc, line):
                return True
            found = step if line else found
            return False

        yield from last_step_where(self._timeline, position, is_before_it)
        return found.position if found else None

    def _comes_onto_line(self, code: bytes, pc: int, previous: Line | None) -> bool:
        line = self._places.line(code, pc)
        return line is not None and (line != previous or self._places.is_loop_head(code, pc))
