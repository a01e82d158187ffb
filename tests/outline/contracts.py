"""Real contracts with their ABIs: those of npm packages, and a Vyper token."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from eth_utils import abi_to_signature, function_abi_to_4byte_selector

from pyvm.contracts.outline.evmole_process import find_functions
from pyvm.contracts.outline.outline import Scanned, outline_of

PACKAGES = Path(__file__).parents[2] / "web/node_modules"
NAMED_IN_THE_DOCS = ("@openzeppelin/contracts", "@uniswap/v2-core", "@uniswap/v3-core")
PAIR = json.loads((PACKAGES / "@uniswap/v2-core/build/UniswapV2Pair.json").read_text())
PAIR_HEX = PAIR["evm"]["deployedBytecode"]["object"]
# Each optimisation has a dispatcher of its own: a list, a sparse table and a dense one.
VYPER_MODES = ("none", "gas", "codesize")


class Contract(NamedTuple):
    name: str
    runtime: bytes
    abi: list

    @property
    def signatures(self):
        """By selector."""
        functions = (entry for entry in self.abi if entry["type"] == "function")
        return {function_abi_to_4byte_selector(one): abi_to_signature(one) for one in functions}


def contracts_in(folder):
    """One of each distinct code. A library's own types keep some functions out of its ABI."""
    found = {}
    for path in sorted(Path(folder).rglob("*.json")):
        if "node_modules" in path.relative_to(folder).parts:
            continue
        artifact = json.loads(path.read_text())
        if not isinstance(artifact, dict) or "abi" not in artifact:
            continue
        code = artifact.get("deployedBytecode") or artifact.get("evm", {}).get("deployedBytecode")
        digits = code["object"] if isinstance(code, dict) else code or ""
        runtime = bytes.fromhex(re.sub(r"__.{38}", "00" * 20, digits.removeprefix("0x")))
        if runtime:
            found.setdefault(runtime, Contract(path.stem, runtime, artifact["abi"]))
    return list(found.values())


def vyper_token(mode, file="token.vy"):
    import vyper
    from vyper.compiler.settings import OptimizationLevel, Settings

    source = (Path(__file__).parents[1] / "data/compiled" / file).read_text()
    settings = Settings(optimize=OptimizationLevel.from_string(mode))
    built = vyper.compile_code(
        source, output_formats=["abi", "bytecode_runtime"], settings=settings
    )
    return Contract(mode, bytes.fromhex(built["bytecode_runtime"][2:]), built["abi"])


def outline(code, lookup=lambda kind, key: ([], False), **options):
    scanned = Scanned(code)
    return outline_of(scanned, find_functions(scanned.runtime), lookup, **options)
