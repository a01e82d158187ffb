"""Links, files, command lines and scripts of release 1 give what they gave."""

import json
import runpy
import shlex

import pytest

import pyvm as library
from tests.reading.support import pyvm
from tests.releases import RELEASE_1, as_released, stored, stored_text


def each(name, key):
    return pytest.mark.parametrize("case", stored(name), ids=lambda case: case[key])


def assert_same_fields(now, then):
    now, then = dict(now), dict(then)
    if then.get("error"):
        assert now.pop("error")
        del then["error"]
    assert as_released(now, then) == then


def assert_runs_to(given, result):
    assert_same_fields(json.loads(pyvm("run", "--json", given).stdout), result)


@each("links.json", "name")
def test_links(case):
    assert_runs_to(case["link"], case["result"])
    result = library.run(case["link"])
    assert result.gas_used == case["result"]["gas_used"]
    assert f"0x{result.output.hex()}" == case["result"]["output"]


@each("files.json", "file")
def test_files(case):
    assert_runs_to(RELEASE_1 / case["file"], case["result"])


@pytest.mark.parametrize(
    "path", sorted(RELEASE_1.glob("scenarios/*.json")), ids=lambda path: path.name
)
def test_a_scenario_comes_back_whole_from_a_link_and_is_still_of_version_1(path):
    link = pyvm("link", path).stdout.strip()
    written = json.loads(pyvm("link", "--json", link).stdout)
    then = json.loads(path.read_text(encoding="utf-8"))
    assert as_released(written, then) == then


def test_the_defaults():
    written = json.loads(pyvm("link", "--json", "#code=00").stdout)
    assert written == stored("scenarios/defaults.json")


@each("commands.json", "command")
def test_command_lines(case, monkeypatch):
    monkeypatch.chdir(RELEASE_1)
    ran = pyvm(*shlex.split(case["command"])[1:], stdin=case.get("stdin"))
    assert ran.exit_code == case["status"]
    if "stdout" in case:
        assert ran.stdout == case["stdout"]
    if "json" in case:
        assert_same_fields(json.loads(ran.stdout), case["json"])
    if "opens" in case:
        assert_runs_to(ran.stdout.strip(), case["opens"])
    if "trace" in case:
        lines = list(map(json.loads, ran.stderr.splitlines()))
        assert as_released(lines, case["trace"]) == case["trace"]


@pytest.mark.parametrize("name", ["running", "stepping"])
def test_scripts(name, capsys):
    runpy.run_path(str(RELEASE_1 / f"scripts/{name}.py"))
    assert capsys.readouterr().out == stored_text(f"scripts/{name}.out")
