"""A draft's Solidity or Yul: what to ask solc, and the draft that its answers give."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pyvm.contracts.model import FIRST_ADDED_FILE
from pyvm.contracts.solc.inputs import NEAREST_FORK, standard_input
from pyvm.contracts.solc.outputs import Build, remarks, solidity_build, yul_build
from pyvm.contracts.solc.yul import LocatedYul
from pyvm.errors import InputError
from pyvm.formats.scenario.editing.call_list import CallList
from pyvm.formats.scenario.editing.following import follow_build
from pyvm.formats.scenario.model import Compiler, Scenario, SourceFile
from pyvm.formats.scenario.shapes import Json
from pyvm.formats.scenario.writing import to_json

_NOT_UTF8 = "\ufffd stands for a character that could not be read. Save the file as UTF-8."


@dataclass
class Compilation:
    next_input: str | None = None  # solc has to answer this first
    draft: Json | None = None
    errors: list[InputError] = field(default_factory=list)
    warnings: list[InputError] = field(default_factory=list)
    notice: str | None = None


def compile_draft(draft: Json, answers: Sequence[str], version: str) -> Compilation:
    """`answers` are solc's, to the inputs that earlier calls have asked for."""
    calls = CallList(draft)
    scenario, source = calls.scenario, calls.scenario.program.source
    if not answers:
        return Compilation(_input(scenario, source))
    first, *later = map(json.loads, answers)
    result = Compilation(errors=remarks(first, source, "error"))
    result.warnings = [*remarks(first, source, "warning"), *_own_warnings(scenario)]
    for remark in (*result.errors, *result.warnings):
        remark.path = "program.source"
    if result.errors:
        return result
    try:
        if scenario.program.language == "yul":
            # Remarks come from the text as it is, and source maps from copies with locations.
            located = LocatedYul(source, _file_name(scenario))
            inner = located.inner_objects()
            texts = [located.whole(), *(inner.values() if len(inner) > 1 else ())]
            if len(later) < len(texts):
                return Compilation(_input(scenario, texts[len(later)]))
            build = yul_build(later[0], list(inner), later[1:])
        else:
            settings = json.loads(_input(scenario, ""))["settings"]
            build = solidity_build(first, _file_name(scenario), settings)
    except InputError as error:
        return replace(result, errors=[error])
    changed = follow_build(calls, build)
    result.notice = changed.notice
    result.draft = _with_build(draft, scenario, build, version) | {
        "calls": [entry.without_encoding().to_json() for entry in changed.entries],
        "moment": (draft.get("moment") or {}) | {"call": changed.selected},
    }
    return result


def _file_name(scenario: Scenario) -> str:
    return "main.yul" if scenario.program.language == "yul" else "main.sol"


def _input(scenario: Scenario, text: str) -> str:
    compiler = scenario.program.compiler or Compiler()
    return standard_input(
        {_file_name(scenario): text},
        is_yul=scenario.program.language == "yul",
        fork=scenario.fork,
        optimize=compiler.optimize,
        via_ir=compiler.via_ir,
    )


def _own_warnings(scenario: Scenario) -> list[InputError]:
    warnings, fork, source = [], scenario.fork, scenario.program.source
    if nearest := NEAREST_FORK.get(fork.name):
        cause = f"solc cannot compile for {fork.title}, so this is compiled for {nearest.title()}."
        warnings.append(InputError(cause))
    if "\ufffd" in source:
        warnings.append(InputError(_NOT_UTF8, line=1 + source.partition("\ufffd")[0].count("\n")))
    return warnings


def _with_build(draft: Json, scenario: Scenario, build: Build, version: str) -> Json:
    program = replace(
        scenario.program,
        code=b"" if build.main.creation else build.main.runtime,
        libraries=build.libraries,
        compiler=replace(scenario.program.compiler or Compiler(), version=version),
    )
    name = _file_name(scenario)
    added_files = (file for file in scenario.sources if file.id >= FIRST_ADDED_FILE)
    built = Scenario(
        program,
        artifacts=(*build.artifacts, *(one for one in scenario.artifacts if one.added)),
        sources=(SourceFile(0, name, symbols=build.file_symbols.get(name)), *added_files),
    )
    written = to_json(built)
    compiled = {key: written["program"].get(key) for key in ("code", "libraries", "compiler")}
    return draft | {
        "program": {k: v for k, v in (draft["program"] | compiled).items() if v is not None},
        "artifacts": written["artifacts"],
        "sources": written["sources"],
    }
