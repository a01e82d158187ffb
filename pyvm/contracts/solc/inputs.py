"""What solc is asked."""

import json
import re
from collections.abc import Mapping
from typing import Any

from pyvm.evm.forks import Fork

# The forks that solc has no name for, and the nearest that it has.
NEAREST_FORK = {"frontier": "homestead"}

_CODE = [
    f"evm.{part}.{field}"
    for part in ("bytecode", "deployedBytecode")
    for field in ("object", "sourceMap", "linkReferences")
]
_SOLIDITY_OUTPUTS = {
    "*": [*_CODE, "evm.deployedBytecode.immutableReferences", "abi", "storageLayout"],
    "": ["ast"],
}


def standard_input(
    sources: Mapping[str, str], *, is_yul: bool, fork: Fork, optimize: bool, via_ir: bool
) -> str:
    """`sources` are the files' texts, by path."""
    fork_name = NEAREST_FORK.get(fork.name, fork.name)
    settings: dict[str, Any] = {
        "evmVersion": re.sub(r"_(.)", lambda letter: letter[1].upper(), fork_name),
        "optimizer": {"enabled": optimize, "runs": 200},
        "outputSelection": {"*": {"*": _CODE} if is_yul else _SOLIDITY_OUTPUTS},
    }
    if fork.revision:  # solc otherwise refuses a fork that mainnet has yet to reach
        settings["experimental"] = True
    return json.dumps(
        {
            "language": "Yul" if is_yul else "Solidity",
            "sources": {path: {"content": _well_formed(text)} for path, text in sources.items()},
            "settings": settings if is_yul else settings | {"viaIR": via_ir},
        }
    )


def _well_formed(text: str) -> str:
    """A JavaScript string can hold half a character, which solc's JSON reader refuses."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)
