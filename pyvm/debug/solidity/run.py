"""Follows as much of a run as a question needs, so that a long run stays quick."""

from collections.abc import Callable, Generator, Iterator

from pyvm.contracts.source.place import Line
from pyvm.contracts.source.positions import Sources
from pyvm.debug.solidity.follower import LEAD_STEPS, Follower
from pyvm.debug.solidity.visits import Visit
from pyvm.debug.timeline import Timeline, finish
from pyvm.evm.machine import Machine

MOST_STEPS = 3_000_000  # that are followed from the start

# Steps that a move may follow, and that a view may, which nothing can interrupt.
_MOVE_PATIENCE, _VIEW_PATIENCE = 250_000, 30_000
_SLICE = 2_048
_WINDOW = 16_384
_KEPT_WINDOWS = 8


class SourceRun:
    """Following is several times slower than running. So a step that lies far ahead is seen through
    a window: a short stretch that is followed alone, and lacks the callers from before it."""

    def __init__(self, sources: Sources, start: Callable[[], Machine], timeline: Timeline) -> None:
        self.sources = sources
        self.whole = Follower(sources, start())
        self._timeline = timeline
        self._windows: dict[int, Follower] = {}

    def reach(
        self, position: int, patience: int = _MOVE_PATIENCE
    ) -> Generator[None, None, Follower]:
        """A follower that has passed this step. It may move the timeline.

        `patience` is how many more steps may be followed rather than open a window.
        """
        whole = self.whole
        if position < min(whole.position + patience, MOST_STEPS):
            while not whole.covers(position):
                whole.advance(min(whole.position + _SLICE, position + 64))
                yield
        if whole.covers(position):
            return whole
        if position == self._timeline.end:
            position -= 1
        number = position // _WINDOW
        if number not in self._windows:
            yield from self._open_window(number)
        return self._windows[number]

    def followed(self, position: int) -> Follower:
        return finish(self.reach(position, _VIEW_PATIENCE))

    def visit_at(self, position: int) -> Visit:
        return self.followed(position).visit_at(position)

    def begins_line(self, position: int, line: Line) -> Generator[None, None, bool]:
        history = (yield from self.reach(position, _VIEW_PATIENCE)).history
        index = history.index_at(position)
        while index >= 0 and (visit := history.visits[index]).position == position:
            code, function = visit.activation.code, visit.activation.function
            wanted = code.standing_for(line) if code else []
            if visit.enters and function in wanted:
                return True
            if visit.begins and not visit.repeats_line and visit.statement in wanted:
                return True
            index -= 1
        return False

    def lines(self) -> Iterator[Line | None]:
        """The line of each step in turn."""
        whole, position, index = self.whole, 0, 0
        visits = whole.history.visits
        while True:
            if not whole.covers(position):
                whole.advance(position + 256)
            while index + 1 < len(visits) and visits[index + 1].position <= position:
                index += 1
            site = visits[index].site
            yield site and (site.file, site.line)
            position += 1

    def _open_window(self, number: int) -> Generator[None, None, None]:
        """It borrows the timeline's machine, for steps that the timeline has already seen."""
        timeline, machine = self._timeline, self._timeline.machine
        yield from timeline.travel((number + 1) * _WINDOW)
        end = machine.position
        yield from timeline.travel(number * _WINDOW - LEAD_STEPS)
        engine, observer = machine.engine, machine.observer
        try:
            window = Follower(self.sources, machine)
            window.advance(end)
        finally:
            machine.engine, machine.observer = engine, observer
        if len(self._windows) >= _KEPT_WINDOWS:
            del self._windows[next(iter(self._windows))]
        self._windows[number] = window
