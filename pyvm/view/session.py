"""Answers the page's requests. web/src/engine/protocol.ts lists them."""

import gc
import json
from collections.abc import Callable, Iterator, Mapping
from time import perf_counter

from pyvm.debug.timeline import Journey
from pyvm.debug.tracing import trace_text
from pyvm.errors import InputError, LimitError
from pyvm.evm.forks import FORKS, fork_named
from pyvm.formats.scenario import from_json
from pyvm.formats.scenario.model import Breakpoint, CodeBreakpoint, LineBreakpoint, Scenario
from pyvm.view import documents
from pyvm.view.cursor import Cursor
from pyvm.view.inspection import Inspection
from pyvm.view.moment import view_at
from pyvm.view.recording import record
from pyvm.view.sequence import Sequence
from pyvm.view.shapes import Json, Window
from pyvm.view.survey import MOST_UNASKED_STEPS, survey_json, survey_work

Windows = Mapping[str, Window]

# A worker cannot be interrupted, so it works in slices and reads its messages between them.
_SLICE_SECONDS = 0.02
_SURVEY_SECONDS = 0.006


class Session:
    def __init__(self) -> None:
        self._run: _Run | None = None

    def handle(self, request: str) -> str:
        arguments = json.loads(request)
        try:
            reply = {"ok": self._handler(arguments.pop("op"))(**arguments)}
        except InputError as error:
            return json.dumps({"error": str(error)})
        return json.dumps(reply)

    def _handler(self, op: str) -> Callable[..., Json]:
        handlers: dict[str, Callable[..., Json]] = {
            "load": self._load,
            "check": lambda draft: documents.read_draft(draft)[1],
            "open": documents.open_text,
            "link": documents.link,
            "convert": documents.convert,
            "record": _record,
            "forks": _forks,
            "reference": _reference,
            "examples": _examples,
        }
        if op in handlers:
            return handlers[op]
        if op not in ("move", "resume", "look", "peek", "breakpoints", "survey", "trace"):
            raise InputError(f"there is no request named {op!r}")
        if self._run is None:
            raise InputError("there is no code to run yet")
        handler: Callable[..., Json] = getattr(self._run, op)
        return handler

    def _load(self, draft: Json) -> Json:
        scenario, loaded = documents.read_draft(draft)
        if scenario is not None:
            self._run = _Run(scenario)
            gc.collect()  # the last run has cycles, and may hold hundreds of megabytes
        return loaded


class _Run:
    """A loaded scenario. Its selected call can be shown once the ones before it have run."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._breakpoints = scenario.moment.breakpoints
        self._sequence = Sequence(scenario)
        self._inspection: Inspection | None = None
        self._cursor: Cursor | None = None
        self._move: Journey | None = None
        self._notice: str | None = None
        self._trace: Iterator[str] = iter(())
        self._traced = 0

    def move(self, move: Json, windows: Windows) -> Json:
        self._move = self._moving(move)
        return self.resume(windows)

    def resume(self, windows: Windows) -> Json:
        if self._move and _work(self._move, _SLICE_SECONDS):
            return self._progress(moving=True, view=None)
        return self.look(windows)

    def look(self, windows: Windows) -> Json:
        self._move, view = None, None
        _work(self._prepare(), _SLICE_SECONDS)
        if self._inspection and self._cursor:
            self._cursor.pause()
            view = view_at(self._inspection, self._cursor.position, windows)
        return self._progress(moving=False, view=view)

    def peek(self, position: int, windows: Windows) -> Json:
        """Only among steps that have run: a new one could take any time."""
        if self._inspection and 0 <= position < self._inspection.timeline.frontier:
            return {"view": view_at(self._inspection, position, windows)}
        return {"view": None}

    def breakpoints(self, breakpoints: list[Json]) -> Json:
        self._breakpoints = tuple(map(_breakpoint, breakpoints))
        return {}

    def survey(self) -> Json:
        # A move in hand counts on the machine staying where it was left.
        more = self._move is not None or _work(self._surveying(), _SURVEY_SECONDS)
        return survey_json(self._inspection, self._sequence, len(self._scenario.calls), more)

    def trace(self, restart: bool) -> Json:
        if self._inspection is None:
            raise InputError("the calls before this one have not finished")
        if restart:
            self._trace, self._traced = trace_text(self._inspection.start()), 0
        lines: list[str] = []
        more = _work(map(lines.append, self._trace), _SLICE_SECONDS)
        self._traced += len(lines)
        return {"text": "".join(f"{line}\n" for line in lines), "steps": self._traced, "more": more}

    def _prepare(self) -> Journey:
        sequence, index = self._sequence, self._scenario.moment.call
        if self._inspection is None:
            yield from sequence.run_first(index)
            if sequence.limit is None:
                try:
                    self._inspection = Inspection(self._scenario, sequence.worlds[index])
                    self._cursor = Cursor(self._inspection)
                except LimitError as limit:
                    sequence.limit = f"Call {index + 1} cannot start: {limit}"

    def _moving(self, move: Json) -> Journey:
        yield from self._prepare()
        if self._cursor:
            self._notice = yield from self._cursor.move(move, self._breakpoints)

    def _surveying(self) -> Journey:
        for _ in self._prepare():
            if self._sequence.steps > MOST_UNASKED_STEPS:
                return
            yield
        if self._inspection:
            yield from survey_work(self._inspection, self._sequence)

    def _progress(self, moving: bool, view: Json | None) -> Json:
        notice, self._notice = self._notice if self._cursor else self._sequence.limit, None
        position = self._cursor.position if self._cursor else 0
        return {"moving": moving, "position": position, "view": view, "notice": notice}


def _work(job: Iterator[None], seconds: float) -> bool:
    """Work for a while, and say whether there may be more to do."""
    deadline = perf_counter() + seconds
    return any(perf_counter() > deadline for _ in job)


def _breakpoint(point: Json) -> Breakpoint:
    return LineBreakpoint(**point) if "line" in point else CodeBreakpoint(**point)


def _record(scenario: Json) -> Json:
    recording, steps = record(from_json(scenario))
    return {"recording": recording, "steps": steps}


def _forks() -> Json:
    return {"forks": [{"name": fork.name, "title": fork.title} for fork in FORKS.values()]}


def _reference(fork: str) -> Json:
    from pyvm.learn import reference  # late, as the first step does not need it

    return {"entries": reference.entries(fork_named(fork))}


def _examples() -> Json:
    from pyvm.learn import reference

    return {"examples": reference.examples()}
