"""The contracts and the remarks in solc's answer."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from pyvm.contracts.artifacts import read_document
from pyvm.contracts.linking import Linker, stand_in
from pyvm.contracts.model import Artifact
from pyvm.contracts.source.distil import distil
from pyvm.errors import InputError
from pyvm.evm.words import Address
from pyvm.json_text import member

# That there is no licence line, or no version pragma. Neither matters in a playground.
_IGNORED = ("1878", "3420")
_IMPORT_NOT_FOUND = "6275"
_NO_CODE = (
    "there is no contract with code here; an interface or an abstract contract cannot be deployed"
)


@dataclass(frozen=True)
class Build:
    artifacts: tuple[Artifact, ...]
    main: Artifact  # the one to deploy when the list names none: the last in the source
    # The libraries to link, each with the stand-in that the bytes hold for its address.
    libraries: Mapping[str, Address] = field(default_factory=dict)
    file_symbols: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by path


def remarks(output: Any, source: str, severity: str) -> list[InputError]:
    """The errors, or the warnings, each at its place in `source`."""
    found = []
    for remark in output.get("errors", ()):
        if remark["severity"] == severity and remark.get("errorCode") not in _IGNORED:
            line, column = _place(source, member(remark, "sourceLocation", "start"))
            found.append(InputError(_message(remark), line=line, column=column))
    return found


def _message(remark: Mapping[str, str]) -> str:
    path = re.match(r'Source (".*") not found', remark["message"])
    if path and remark.get("errorCode") == _IMPORT_NOT_FOUND:
        advice = "Paste its text here, or a flattened file."
        return f"{path[1]} cannot be imported, as nothing is fetched. {advice}"
    return remark["message"].strip()


def _place(source: str, offset: int | None) -> tuple[int | None, int | None]:
    """solc counts bytes of UTF-8, and a column counts code points."""
    if offset is None or offset < 0:
        return None, None
    lines = source.encode(errors="surrogatepass")[:offset].decode(errors="ignore").split("\n")
    return len(lines), len(lines[-1]) + 1


def solidity_build(output: Any, main_file: str, settings: Mapping[str, Any]) -> Build:
    read = read_document({"contracts": {}} | output)
    linker = Linker({name: stand_in(name) for name in read.library_names})
    symbols = distil(output, settings)
    artifacts = {
        one.name: replace(
            one.linked(linker), symbols=symbols.contracts.get(_path_and_name(one.name))
        )
        for one in read.with_code()
    }
    if not artifacts:
        raise InputError(_NO_CODE)
    declared = member(output, "sources", main_file, "ast", "nodes") or []
    names = [f"{main_file}:{n['name']}" for n in declared if n.get("contractKind") == "contract"]
    main = [artifacts[name] for name in names if name in artifacts] or list(artifacts.values())
    libraries = {name.rpartition(":")[2]: stand_in(name) for name in linker.used}
    return Build(tuple(artifacts.values()), main[-1], libraries, symbols.files)


def yul_build(output: Any, inner_names: list[str], inner_outputs: list[Any]) -> Build:
    """solc tells an object's runtime code only if it has one inner object. Several come apart."""
    main = _only_artifact(output)
    if not inner_names:  # it has nothing to deploy, and runs as it is
        main = Artifact("program", runtime=main.creation, runtime_map=main.creation_map)
    inner = (
        replace(_only_artifact(own), name=f"{main.name}.{name}", creation=b"", creation_map=None)
        for name, own in zip(inner_names, inner_outputs, strict=False)
    )
    return Build((main, *inner), main)


def _only_artifact(output: Any) -> Artifact:
    return replace(solidity_build(output, "", {}).main, symbols=None)


def _path_and_name(full_name: str) -> tuple[str, str]:
    path, _, name = full_name.rpartition(":")
    return path, name
