"""Compiled contracts from a file or a paste, to deploy beside those of the editor."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from pyvm.contracts.model import FIRST_ADDED_FILE
from pyvm.errors import ChoiceNeeded, InputError
from pyvm.formats.pastes import Reading, read_code
from pyvm.formats.scenario.model import Artifact, Scenario, SourceFile
from pyvm.formats.scenario.opening import open_draft

# The third field of an entry in a source map.
_FILE_IN_MAP = re.compile(r"((?:^|;)[^:;]*+:[^:;]*+:)([0-9]{1,9}+)")


def with_added(scenario: Scenario, text: str, fallback_name: str) -> Scenario:
    """A contract that is added again takes the place of its earlier build."""
    reading = _read(text, scenario)
    first = max([FIRST_ADDED_FILE - 1, *(file.id for file in scenario.sources)]) + 1
    numbers = {file.id: first + index for index, file in enumerate(reading.sources)}
    taken = {one.name for one in scenario.artifacts if not one.added}
    added = {}
    for artifact in reading.contracts or [Artifact("Contract", reading.creation or reading.code)]:
        name = fallback_name if artifact.name == "Contract" else artifact.name
        name = re.sub(r"[^A-Za-z0-9_$]", "_", name) or "Contract"
        while name in taken:
            name += "_"
        taken.add(name)
        added[name] = replace(
            artifact,
            name=name,
            creation_map=_renumbered(artifact.creation_map, numbers),
            runtime_map=_renumbered(artifact.runtime_map, numbers),
            added=True,
        )
    kept = (one for one in scenario.artifacts if one.name not in added)
    files = (*scenario.sources, *(replace(file, id=numbers[file.id]) for file in reading.sources))
    return _with_artifacts(scenario, (*kept, *added.values()), files)


def without_added(scenario: Scenario, name: str) -> Scenario:
    kept = [one for one in scenario.artifacts if not (one.added and one.name == name)]
    return _with_artifacts(scenario, kept, scenario.sources)


def _read(text: str, scenario: Scenario) -> Reading:
    if open_draft(text) is not None:
        raise InputError("this is a link or a scenario; open it in the editor")
    try:
        return read_code(text, fork=scenario.fork)
    except ChoiceNeeded as needed:
        if needed.libraries:
            raise
        return read_code(text, fork=scenario.fork, contract=needed.choices[0])


def _renumbered(source_map: str | None, numbers: Mapping[int, int]) -> str | None:
    """Each output numbers its files from 0. A file whose text it lacks must match no other's."""
    if not (source_map and numbers):
        return None
    return _FILE_IN_MAP.sub(lambda at: f"{at[1]}{numbers.get(int(at[2]), -1)}", source_map)


def _with_artifacts(
    scenario: Scenario, artifacts: Sequence[Artifact], files: Sequence[SourceFile]
) -> Scenario:
    """Added files that no source map points into any more are dropped."""
    maps = (text for one in artifacts for text in (one.creation_map, one.runtime_map) if text)
    used = {int(number) for text in maps for _, number in _FILE_IN_MAP.findall(text)}
    kept = (file for file in files if file.id < FIRST_ADDED_FILE or file.id in used)
    return replace(scenario, artifacts=tuple(artifacts), sources=tuple(kept))
