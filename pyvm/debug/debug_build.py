"""Getting variables out of the builds that people have: symbols, and a debug build."""

from collections import defaultdict
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace

from pyvm import limits
from pyvm.contracts.builds.compiled import enumerated
from pyvm.contracts.solc.recompiling import Compiling, Recompiler, needs_debug
from pyvm.contracts.source.positions import Sources
from pyvm.debug.analyses.history import message_of
from pyvm.debug.inspection import Inspection
from pyvm.debug.timeline import finish
from pyvm.errors import InputError
from pyvm.execution.calls import PreparedCall
from pyvm.execution.runner import Runner
from pyvm.scenario.model import Artifact, Scenario

# A message by its number in the run, and a file's line.
_Line = tuple[int, int, int]


def with_symbols(scenario: Scenario) -> Compiling[tuple[Scenario, list[str]]]:
    """Get the syntax trees that a build left out. Also say why, where that fails."""
    recompiler = _recompiler(scenario)
    yield from recompiler.add_symbols()
    causes = dict.fromkeys(recompiler.problems.values())
    return _from(recompiler, scenario), [f"Some variables cannot be shown: {c}." for c in causes]


def with_debug_build(scenario: Scenario, first: PreparedCall | None = None) -> Compiling[Scenario]:
    """Turn the debug build on, and compile the contracts that run, from `first` or from the start.

    Those that could not be compiled before are not tried again.
    """
    if any(map(needs_debug, scenario.artifacts)):
        first = first or Runner(scenario).prepared[0]
        ran = {id(one) for prepared in _calls_from(first) for one in _artifacts_run(prepared)}
        recompiler = _recompiler(scenario)
        wanted = {index for index, one in enumerate(scenario.artifacts) if id(one) in ran}
        yield from recompiler.add_debug_code(wanted)
        scenario = _from(recompiler, scenario)
    return replace(scenario, debug_build=True)


def left_optimised(prepared: PreparedCall) -> list[str]:
    """Say which of the contracts that a call runs have no debug code, and why."""
    by_cause = defaultdict(list)
    for one in _artifacts_run(prepared):
        if one.debug and one.debug.error:
            by_cause[one.debug.error].append(one.name)
        elif not (one.origin or one.debug) and (one.symbols or {}).get("build", "plain") != "plain":
            by_cause["not all of the source is at hand"].append(one.name)
    return [f"No debug build of {enumerated(names, 5)}: {why}." for why, names in by_cause.items()]


def _recompiler(scenario: Scenario) -> Recompiler:
    own = scenario.program.source
    files = [replace(one, text=own) if one.text is None else one for one in scenario.sources]
    return Recompiler(scenario.artifacts, files, scenario.fork)


def _from(recompiler: Recompiler, scenario: Scenario) -> Scenario:
    files = (replace(one, symbols=recompiler.files[one.id].symbols) for one in scenario.sources)
    return replace(scenario, artifacts=tuple(recompiler.artifacts), sources=tuple(files))


def _calls_from(prepared: PreparedCall) -> Iterator[PreparedCall]:
    with suppress(InputError):  # the run itself stops there too, and says why
        while prepared.index < len(prepared.scenario.calls) and not prepared.real.problem:
            yield prepared
            prepared = prepared.following(prepared.real.machine)


def _artifacts_run(prepared: PreparedCall) -> list[Artifact]:
    sources = Sources(prepared.scenario.artifacts, (), prepared.scenario.fork)
    entered = (one for alike in prepared.real.effects.messages.values() for one in alike)
    matches = map(sources.source_match_of, dict.fromkeys(one.message.code for one in entered))
    return list({id(match.artifact): match.artifact for match in matches if match}.values())


def at_same_place(old: Scenario, new: Scenario) -> Scenario:
    """Have a scenario open where its other build does."""
    moment = old.moment
    if old.debug_build == new.debug_build or not (isinstance(moment.step, int) and moment.step):
        return new
    before, now = (Inspection(Runner(one).prepare(moment.call)) for one in (old, new))
    step = finish(same_place(before, moment.step, now))
    return replace(new, moment=replace(moment, step=step))


def same_place(old: Inspection, position: int, new: Inspection) -> Generator[None, None, int]:
    """Find the step of one build of a call that is at the same place in the source as another's.

    That is the same beginning of the same line, in the same message. Optimised code may lack a
    line altogether: then it is the last before it that both have.
    """
    if position == 0:
        return 0
    for inspection in (old, new):
        yield from inspection.recorder.work(limits.BACKGROUND_STEPS)
    if position == old.timeline.end:
        return new.recorder.steps
    for before, now in zip(old.timeline.calls.records, new.timeline.calls.records, strict=False):
        if before.end == position + 1 and now.end:  # about to return or to revert
            return now.end - 1
    olds, news = _beginnings(old), _beginnings(new)
    passed = (
        (step, line, count)
        for line, steps in olds.items()
        for count, step in enumerate(steps)
        if step <= position and line in news
    )
    _, line, count = max(passed, default=(0, None, 0))
    if line is None:
        return 0
    is_last = count == len(olds[line]) - 1 or count >= len(news[line])
    return news[line][-1 if is_last else count]


def _beginnings(inspection: Inspection) -> dict[_Line, list[int]]:
    """List the steps at which each line begins."""
    numbers: dict[int, int] = {}
    steps = defaultdict(list)
    for location in inspection.recorder.history.after(-1):
        visit, site = location.visit, location.visit.calls[-1].site
        number = numbers.setdefault(message_of(location.call).start, len(numbers))
        if site and (visit.enters or (visit.begins and not visit.repeats_line)):
            steps[number, site.file, site.line].append(location.position)
    return steps
