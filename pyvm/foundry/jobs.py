"""Listing tests, and running them as jobs that do no I/O but through their `Host`.

A job yields rounds, as in `node/rpc/jobs.py`. Most only report progress. A test may use several
nodes, so a round's requests go to the one that `Nodes.url` names at that moment.
"""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from pyvm.contracts.builds.files import Folder
from pyvm.contracts.builds.foundry_config import folder_setting
from pyvm.contracts.builds.project import Project
from pyvm.contracts.builds.reading import read_folder
from pyvm.contracts.solc.imports import is_dependency
from pyvm.debug.call_stack import StackFrame, stack_frame
from pyvm.debug.inspection import Inspection
from pyvm.engine import FastEngine
from pyvm.errors import InputError, LimitError
from pyvm.execution.runner import Runner
from pyvm.foundry.cases import Case, cases_in, fits_glob
from pyvm.foundry.hosts import Host
from pyvm.foundry.kinds import run_case
from pyvm.foundry.live import Nodes
from pyvm.foundry.settings import Settings
from pyvm.foundry.suites import Compilation, MoreLibraries, Run, Suite
from pyvm.foundry.verdicts import Verdict, verdict_of
from pyvm.json_text import member
from pyvm.node.rpc.jobs import Job, Round
from pyvm.scenario.editing.projects import open_project
from pyvm.scenario.model import Artifact, Call, Scenario
from pyvm.scenario.sharing.trimming import DECLARATIONS

_DECLARES_TEST = re.compile(r"^[ \t]*+function\s++(?:test|invariant)", re.MULTILINE)


@dataclass(frozen=True)
class Report:
    """How one test went."""

    case: Case
    name: str  # its signature; or `setUp()` or `constructor()`, if that is what failed
    note: str | None  # where its input came from
    run: Run

    @property
    def verdict(self) -> Verdict:
        return self.run.verdict

    def in_doubt(self, how: str) -> "Report":
        """Say what it was run without. A failure is taken back, since that may be its cause."""
        if self.verdict.status != "failed":
            return replace(self, note="; ".join(filter(None, (self.note, how))))
        reason = f"it is run {how}; here it ends with: {self.verdict.reason}"
        verdict = replace(self.verdict, status="unsupported", reason=reason, gas=None)
        return replace(self, run=self.run._replace(verdict=verdict))

    def scenario(self) -> Scenario:
        """Give the test as a scenario that needs no project, node or file."""
        return self.run.scenario(f"{self.case.contract}.{self.case.function.name}")

    def to_json(self) -> dict[str, Any]:
        case, verdict = self.case, self.verdict
        where = {"file": case.file, "contract": case.contract, "test": self.name}
        return where | {"status": verdict.status, "reason": verdict.reason, "gas": verdict.gas}


class Tests:
    """The tests of a project, or of a scenario whose editor has compiled some.

    A suite's `setUp` is run once, for all of its tests that are run one after another.
    """

    __test__ = False  # for pytest

    def __init__(
        self,
        source: Project | Scenario,
        host: Host | None = None,
        nodes: Nodes | None = None,
        *,
        is_whole: bool = True,
    ) -> None:
        self._source, self._host, self._nodes = source, host or Host(), nodes or Nodes()
        self._is_whole = is_whole
        self._engine = FastEngine()
        self._compiled: Compilation | None = None
        self._suite: tuple[str, Suite] | None = None
        if isinstance(source, Scenario):
            self.settings = Settings({"evm_version": source.fork.name})
            self._compiled = Compilation(source, {f":{one.name}": one for one in source.artifacts})
            contracts = {f":{one.name}": one.abi for one in source.artifacts if one.creation}
        else:
            self.settings = Settings.of(source)
            contracts = {
                f"{path}:{name}": member(contract, "abi")
                for build in source.builds
                for path, file in build.contracts.items()
                for name, contract in file.items()
                if member(contract, "evm", "bytecode", "object") not in (None, "", "0x")
            }
        self.cases = cases_in(contracts.items())

    def run(self, case: Case, args: Sequence[str] = ()) -> Job[Report]:
        """Run one test. `args` are a fuzz test's arguments, or forge's `[FAIL: …]` line."""
        report = yield from self._run(case, args)
        if unread := ", ".join(map(str, self.settings.get("unread", []))):
            return report.in_doubt(f"without {unread}, which pyvm cannot read here")
        return report

    def _run(self, case: Case, args: Sequence[str]) -> Job[Report]:
        suite = self._suite_of(case)
        while True:
            try:
                run = yield from suite.set_up()
                if run.verdict.status == "passed":
                    run, note = yield from run_case(suite, run, case, args)
                    return Report(case, case.function.signature, note, run)
            except MoreLibraries:
                continue
            if run.verdict.status == "unsupported":
                return Report(case, case.function.signature, "in setUp", run)
            is_deployment = run.following.scenario.calls[-1].to is None
            return Report(case, "constructor()" if is_deployment else "setUp()", None, run)

    def compilation(self, case: Case) -> Compilation:
        """Give the compiled contracts that a test runs among."""
        compiled = self._compiled
        if isinstance(self._source, Project) and not (compiled and compiled.has(case)):
            names = (f"{path}:{case.contract}" for b in self._source.builds for path in b.contracts)
            opened = open_project(self._source, next(n for n in names if case.is_in(n)), {})
            compiled = Compilation(
                _with_declarations(opened.scenario, self._source), opened.artifacts, self._is_whole
            )
        assert compiled
        self._compiled = compiled
        return compiled

    def _suite_of(self, case: Case) -> Suite:
        compiled = self.compilation(case)
        settings, source = self.settings, compiled.source_of(case)
        for of_function in (False, True):
            settings = settings.with_inline(source, case, of_function=of_function)
        key, suite = self._suite or (None, None)
        if suite is None or key != case.suite or suite.settings != settings:
            suite = Suite(compiled, case, settings, self._host, self._nodes, self._engine)
            self._suite = case.suite, suite
        return suite


def _with_declarations(scenario: Scenario, project: Project) -> Scenario:
    """Add the events and errors that only an interface, or a library with no code, declares."""
    known = {json.dumps(entry) for one in scenario.artifacts for entry in one.abi or ()}
    files = (file for build in project.builds for file in build.contracts.values())
    abis = (member(contract, "abi") for file in files for contract in file.values())
    entries = (entry for abi in abis if isinstance(abi, list) for entry in abi)
    declared = {
        json.dumps(one): one for one in entries if member(one, "type") in ("event", "error")
    }
    abi = [entry for text, entry in declared.items() if text not in known]
    added = [Artifact(DECLARATIONS, abi=abi, added=True)] if abi else []
    return replace(scenario, artifacts=(*scenario.artifacts, *added))


def read_tests(folder: Folder, is_wanted: Callable[[str], bool] = lambda file: True) -> Project:
    """Read a built project, with the tests in the files that are wanted."""
    try:
        project = read_folder(folder, tests=is_wanted)
    except InputError:  # as it is if no file is wanted
        project = read_folder(folder, tests=lambda file: True)
    left_out = "is|are not built, so its|their tests are left out. Run forge build."
    project.note(_unbuilt(folder, project, is_wanted), left_out)
    return project


def _unbuilt(folder: Folder, project: Project, is_wanted: Callable[[str], bool]) -> list[str]:
    """List the files of tests that the build lacks, as after a filtered `forge test`."""
    if project.form != "Foundry project":
        return []
    built = {path for build in project.builds for path in build.contracts}
    skipped = [str(one) for one in Settings(project.config).get("skip", [])]
    return [
        file
        for file in folder.files_in(folder_setting(project.config, "test", "test"))
        if file.endswith(".sol") and file not in built and not is_dependency(file)
        if is_wanted(file) and not any(fits_glob(file, glob) for glob in skipped)
        if _DECLARES_TEST.search(folder.text(file) or "")
    ]


def read_for_test(folder: Folder, name: str) -> Project:
    """Read a built project with as few tests as may hold this one, by a look at their sources."""
    texts: dict[str, str] = {}

    def mentions_it(file: str) -> bool:
        texts[file] = folder.text(file) or name
        return name.partition("(")[0] in texts[file]

    project = read_tests(folder, mentions_it)
    holders = [texts.pop(file) for file in list(texts) if mentions_it(file)]
    declared = {one for text in holders for one in re.findall(r"\bcontract\s++([\w$]++)", text)}
    bases = (re.findall(r"\bcontract\s++[\w$]++\s++is\b([^{]*+)", text) for text in texts.values())
    is_inherited = any(declared & set(re.findall(r"[\w$]+", " ".join(one))) for one in bases)
    return read_tests(folder) if is_inherited or not holders else project


def at_own_line(scenario: Scenario) -> Scenario:
    """Move the step that a test opens at out of forge-std, to the line that has called it."""
    moment = scenario.moment
    if not isinstance(moment.step, int) or not moment.step:
        return scenario
    step, _ = own_place(scenario, moment.call, moment.step)
    return replace(scenario, moment=replace(moment, step=step))


def own_place(scenario: Scenario, call: int, step: int) -> tuple[int, StackFrame | None]:
    """Give this step or, within forge-std, the one that has called it; and its file and line."""
    with suppress(InputError):
        inspection = Inspection(Runner(scenario).prepare(call))
        step, frame = inspection.location(step).own(step)
        if (named := stack_frame(frame.activation, inspection.sources)).line:
            return step, named
    return step, None


def decides(call: Call) -> bool:
    """Whether a test ends if this call fails. One of an invariant's sequence may well revert."""
    return bool(call.form and call.form.contract)


def judge(scenario: Scenario) -> Job[Verdict]:
    """Run a test's scenario as it is stored or edited, and give its verdict."""
    runner = Runner(scenario)
    for index, call in enumerate(scenario.calls):
        prepared = runner.prepare(index)
        machine = prepared.start()
        try:
            while machine.outcome is None:
                machine.run(machine.position + 8_192, exact=False)
                yield Round("Running the test", [])
        except LimitError as error:
            return Verdict("unsupported", str(error), None, index, machine.position)
        verdict = verdict_of(prepared, machine)
        if verdict.status != "passed" and decides(call):
            break
        runner.record(machine)
    return verdict
