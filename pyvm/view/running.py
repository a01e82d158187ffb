"""The requests about the loaded run. A worker cannot be interrupted, so they work in slices."""

import gc
from collections.abc import Iterator
from time import perf_counter
from typing import TypedDict

from pyvm.debug.cursor import Cursor
from pyvm.debug.inspection import Inspection
from pyvm.debug.moves import Move
from pyvm.debug.sequence import Sequence
from pyvm.debug.timeline import Work
from pyvm.debug.tracing import trace_text
from pyvm.errors import InputError, LimitError
from pyvm.formats.scenario.model import CodeBreakpoint, LineBreakpoint, Scenario
from pyvm.view.documents import Loaded, read_draft
from pyvm.view.moment import View, Viewer, Windows
from pyvm.view.session import Session
from pyvm.view.shapes import BreakpointJson, DraftJson
from pyvm.view.survey import MOST_UNASKED_STEPS, Survey, survey_json, survey_work

_SLICE_SECONDS = 0.02
_SURVEY_SECONDS = 0.006


class Progress(TypedDict):
    moving: bool  # the slice ran out: send `resume` to go on, or `look` to stop here
    position: int
    view: View | None  # none during a long move, nor while earlier calls are still running
    notice: str | None  # why a move went nowhere: "Nothing has written that byte"


class Peeked(TypedDict):
    view: View | None


class TraceSlice(TypedDict):
    text: str
    steps: int
    more: bool


class Run:
    """A loaded scenario. Its selected call can be shown once the ones before it have run."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.breakpoints = scenario.moment.breakpoints
        self.sequence = Sequence(scenario)
        self.inspection: Inspection | None = None
        self.cursor: Cursor | None = None
        self.viewer = Viewer()
        self.move: Work | None = None
        self.notice: str | None = None
        self.trace: Iterator[str] = iter(())
        self.traced = 0

    def prepare(self) -> Work:
        sequence, index = self.sequence, self.scenario.moment.call
        if self.inspection is None:
            yield from sequence.run_first(index)
            if sequence.limit is None:
                try:
                    self.inspection = Inspection(self.scenario, sequence.worlds[index])
                    self.cursor = Cursor(self.inspection)
                except LimitError as limit:
                    sequence.limit = f"Call {index + 1} cannot start: {limit}"

    def moving(self, move: Move) -> Work:
        yield from self.prepare()
        if self.cursor:
            self.notice = yield from self.cursor.move(move, self.breakpoints)

    def surveying(self) -> Work:
        for _ in self.prepare():
            if self.sequence.steps > MOST_UNASKED_STEPS:
                return
            yield
        if self.inspection:
            yield from survey_work(self.inspection, self.sequence)

    def progress(self, moving: bool, view: View | None) -> Progress:
        notice, self.notice = self.notice if self.cursor else self.sequence.limit, None
        position = self.cursor.position if self.cursor else 0
        return {"moving": moving, "position": position, "view": view, "notice": notice}


class _Loaded:
    run: Run | None = None


def run_of(session: Session) -> Run:
    run = session.part(_Loaded).run
    if run is None:
        raise InputError("there is no code to run yet")
    return run


def load(session: Session, draft: DraftJson) -> Loaded:
    """Leaves the run at step 0 of `moment.call`, with the moment's breakpoints."""
    scenario, loaded = read_draft(draft)
    if scenario is not None:
        session.part(_Loaded).run = Run(scenario)
        gc.collect()  # the last run has cycles, and may hold hundreds of megabytes
    return loaded


def move(session: Session, move: Move, windows: Windows) -> Progress:
    run = run_of(session)
    run.move = run.moving(move)
    return resume(session, windows)


def resume(session: Session, windows: Windows) -> Progress:
    run = run_of(session)
    if run.move and _work(run.move, _SLICE_SECONDS):
        return run.progress(moving=True, view=None)
    return look(session, windows)


def look(session: Session, windows: Windows) -> Progress:
    """Drops any unfinished move."""
    run, view = run_of(session), None
    run.move = None
    _work(run.prepare(), _SLICE_SECONDS)
    if run.inspection and run.cursor:
        run.cursor.pause()
        view = run.viewer.view(run.inspection.snapshot(run.cursor.position), windows)
    return run.progress(moving=False, view=view)


def peek(session: Session, position: int, windows: Windows) -> Peeked:
    """A view, without going there. Only among steps that have run: a new one could be slow."""
    run = run_of(session)
    if run.inspection and 0 <= position < run.inspection.timeline.frontier and not run.move:
        return {"view": run.viewer.view(run.inspection.snapshot(position), windows)}
    return {"view": None}


def set_breakpoints(session: Session, breakpoints: list[BreakpointJson]) -> dict[str, None]:
    run_of(session).breakpoints = tuple(
        LineBreakpoint(**point) if "line" in point else CodeBreakpoint(**point)
        for point in breakpoints
    )
    return {}


def survey(session: Session) -> Survey:
    """Works for a few milliseconds."""
    run = run_of(session)
    # A move in hand counts on the machine staying where it was left.
    more = run.move is not None or _work(run.surveying(), _SURVEY_SECONDS)
    return survey_json(run.inspection, run.sequence, more)


def trace(session: Session, restart: bool) -> TraceSlice:
    """EIP-3155 lines, a slice at a time; `restart` on the first request."""
    run = run_of(session)
    if run.inspection is None:
        raise InputError("the calls before this one have not finished")
    if restart:
        run.trace, run.traced = trace_text(run.inspection.start()), 0
    lines: list[str] = []
    more = _work(map(lines.append, run.trace), _SLICE_SECONDS)
    run.traced += len(lines)
    return {"text": "".join(f"{line}\n" for line in lines), "steps": run.traced, "more": more}


def _work(job: Iterator[None], seconds: float) -> bool:
    """Work for a while, and say whether there may be more to do."""
    deadline = perf_counter() + seconds
    return any(perf_counter() > deadline for _ in job)
