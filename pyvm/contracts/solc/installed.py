"""Finding and running a solc that is already on this machine. Nothing is downloaded."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pyvm.assembly.text import shown

if TYPE_CHECKING:
    from pyvm.contracts.builds.project import Project
    from pyvm.contracts.solc.recompiling import Compiling

T = TypeVar("T")

_MOST_SECONDS = 600
# Where there is no native solc, Hardhat keeps the one that is compiled to WebAssembly.
_RUN_SOLJSON = """
const solc = require(process.argv[1]), has = (name) => `_${name}` in solc;
const input = Buffer.concat([require("fs").readFileSync(0), Buffer.of(0)]);
const at = solc[has("solidity_alloc") ? "_solidity_alloc" : "_malloc"](input.length);
input.forEach((byte, index) => solc.setValue(at + index, byte, "i8"));
const name = has("solidity_compile") ? "solidity_compile" : "compileStandard";
process.stdout.write(solc.cwrap(name, "string", ["number", "number", "number"])(at, 0, 0));
"""

# By version: the compiler that a project's settings name, and whether it is among its files.
# A scenario cannot hold this, since it holds no local path.
_named: dict[str, tuple[Path, bool]] = {}


def note_compiler(project: "Project", root: Path) -> None:
    """Remembers the compiler that a project's settings name by its path."""
    setting = project.config.get("solc")
    if isinstance(setting, str) and os.path.isfile(
        path := Path(os.path.abspath(root / os.path.expanduser(setting)))
    ):
        _named.update({one.version: (path, path.is_relative_to(root)) for one in project.builds})


def run_job(job: "Compiling[T]", *, is_asked: bool) -> T:
    """Answers a job's requests. A program in a project runs only if the job `is_asked` for."""
    answer = None
    try:
        while True:
            request = job.send(answer)
            answer = _compile(find_solc(request.version, is_asked), *request)
    except StopIteration as finished:
        result: T = finished.value
        return result


def find_solc(version: str, may_be_the_projects: bool) -> str | None:
    if given := os.environ.get("PYVM_SOLC"):
        return shutil.which(given) or os.path.abspath(given)
    if version in _named and (may_be_the_projects or not _named[version][1]):
        return str(_named[version][0])
    number = re.match(r"v?([0-9]+\.[0-9]+\.[0-9]+)", version)
    return next(map(str, _downloaded(number[1])), None) if number else None


def _downloaded(version: str) -> Iterator[Path]:
    """Lists Foundry's and then Hardhat's copies of a version, where each system has them."""
    from platformdirs import user_cache_path, user_data_path

    for folder in (Path.home() / ".svm", user_data_path("svm", appauthor=False, roaming=True)):
        yield from folder.glob(f"{version}/solc-{version}")
    cache = user_cache_path("hardhat-nodejs", appauthor=False)
    for name in (f"solc-*v{version}+commit.*", f"solc-v{version}", f"soljson-v{version}+commit.*"):
        for path in sorted(cache.glob(f"compilers-v*/*/{name}")):
            if path.suffix == ".js" or (path.is_file() and os.access(path, os.X_OK)):
                yield path


def _compile(solc: str | None, given: str, version: str) -> Any:
    """Returns solc's answer, or one with an error that says why there is none."""
    if solc is None:
        name = shown(version.partition("+")[0])
        wanted = f"solc {name}" if name else "solc"
        cause = f"{wanted} was not found; build the project once, or set PYVM_SOLC to a solc"
    else:
        try:
            return json.loads(_output_of(solc, given))
        except OSError as error:
            cause = f"the compiler could not be run: {error.strerror}"
        except subprocess.TimeoutExpired:
            cause = f"the compiler did not end within {_MOST_SECONDS} seconds"
        except (ValueError, RecursionError):
            cause = "the compiler did not answer in standard JSON"
    return {"errors": [{"severity": "error", "message": cause}]}


@lru_cache(maxsize=12)  # a debug build takes two answers, for each set of contracts that runs
def _output_of(solc: str, given: str) -> bytes:
    is_script = re.search(r"(?:soljson|solc-emscripten)[^/\\]*\.js$", solc)
    command = ["node", "-e", _RUN_SOLJSON, solc] if is_script else [solc, "--standard-json"]
    ran = subprocess.run(command, input=given.encode(), capture_output=True, timeout=_MOST_SECONDS)
    return ran.stdout[max(ran.stdout.find(b"{"), 0) :]  # solcjs may print a warning first
