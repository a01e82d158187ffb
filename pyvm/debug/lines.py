"""The lines of a run: where a visit to one begins, and which comes before or after a step.

In hex or mnemonics, a visit begins at a line's first instruction and at each JUMPDEST on it. In
compiled code it takes the steps before to tell, and `solidity/` follows them.
"""

from collections.abc import Callable, Generator
from functools import cached_property, partial
from typing import TYPE_CHECKING

from pyvm.contracts.source.place import Line, Place
from pyvm.debug.moves import Stride
from pyvm.debug.places import EDITOR, Places
from pyvm.debug.timeline import Timeline, Work
from pyvm.debug.timeline.search import PastStep, Search, last_step_where
from pyvm.evm.machine import FOREVER, Machine

if TYPE_CHECKING:
    from pyvm.debug.solidity.run import SourceRun


class Lines:
    def __init__(self, places: Places, timeline: Timeline, start: Callable[[], Machine]) -> None:
        self._places, self._timeline, self._start = places, timeline, start

    @cached_property
    def compiled(self) -> "SourceRun | None":
        """The run in terms of its source, if it has any artifact."""
        if self._places.compiled is None:
            return None
        from pyvm.debug.solidity.run import SourceRun

        return SourceRun(self._places.compiled, self._start, self._timeline)

    def follow(self, position: int) -> Work:
        """Work that makes the view of this step complete. It may move the timeline."""
        if self.compiled:
            yield from self.compiled.reach(position)

    def place_at(self, position: int) -> Place | None:
        """Of the instruction about to run or, in a compiler's helper, of the one that it serves."""
        visit = self.compiled.visit_at(position) if self.compiled else None
        frame = self._timeline.seek(position).frame
        if self.compiled and visit and visit.site:
            return self.compiled.sources.place(visit.span_at(frame.pc))
        return self._places.place(frame.message.code, frame.pc)

    def of_code(self, code: bytes) -> Callable[[int], Line | None] | None:
        """The line that each instruction was written on or compiled from, if the code has any."""
        if source := self.compiled and self.compiled.sources.code_of(code):
            return lambda pc: (span := source.spans.get(pc)) and (span.file, span.line)
        return partial(self._places.line, code) if self._places.line(code, 0) else None

    def entries(self, code: bytes, line: Line) -> list[int]:
        """Every pc at which a visit to this line may begin."""
        if line[0] == EDITOR:
            return self._places.entries(code, line[1])
        source = self.compiled.sources.code_of(code) if self.compiled else None
        return source.pcs_of(line) if source else []

    def is_visit(self, position: int, line: Line) -> Generator[None, None, bool]:
        """Whether a visit begins at this step, which is at one of the line's entries."""
        if line[0] == EDITOR or self.compiled is None:
            return True
        return (yield from self.compiled.begins_line(position, line))

    def find(self, position: int, stride: Stride, is_back: bool) -> Search:
        """The next step that comes onto a line or a statement, or the last."""
        found = None
        if self.compiled:
            from pyvm.debug.solidity.stepping import find_step

            found = yield from find_step(self.compiled, position, stride, is_back)
        if stride not in ("line", "into") or not self._places.has_own_lines:
            return found
        if is_back:
            return (yield from self._previous_line(position, found or 0)) or found
        return (yield from self._next_line(position, found or FOREVER)) or found

    def _next_line(self, position: int, until: int) -> Search:
        timeline, machine = self._timeline, self._timeline.machine
        yield from timeline.travel(position)
        line = self._places.line(machine.frame.message.code, machine.frame.pc)
        while machine.position < timeline.within_run(until):
            timeline.stride(machine.position + 1)
            if self._comes_onto_line(machine.frame.message.code, machine.frame.pc, line):
                return machine.position
            yield
        return None

    def _previous_line(self, position: int, earliest: int) -> Search:
        found: PastStep | None = None

        def is_before_it(step: PastStep) -> bool:
            nonlocal found
            line = self._places.line(step.code, step.pc)
            if line and found and self._comes_onto_line(found.code, found.pc, line):
                return True
            found = step if line else found
            return False

        yield from last_step_where(self._timeline, position, is_before_it, earliest)
        return found.position if found else None

    def _comes_onto_line(self, code: bytes, pc: int, previous: Line | None) -> bool:
        line = self._places.line(code, pc)
        return line is not None and (line != previous or self._places.is_loop_head(code, pc))
