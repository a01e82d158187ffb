import json
from pathlib import Path

import pytest

from tests.chain.anvil import running_anvil
from tests.solidity import SOLC, run_solc

SOURCE = Path(__file__).with_name("Contracts.sol").read_text()


@pytest.fixture(scope="session")
def build_info():
    wanted = {"*": {"*": ["abi", "metadata", "evm.bytecode", "evm.deployedBytecode"], "": ["ast"]}}
    settings = {"outputSelection": wanted, "metadata": {"useLiteralContent": True}}
    [output] = run_solc([(SOURCE, settings)])
    standard_input = {"sources": {"main.sol": {"content": SOURCE}}, "settings": settings}
    return {"input": standard_input, "output": output}


@pytest.fixture
def project(build_info, tmp_path, monkeypatch):
    """The current folder, with what the docs' examples name: artifacts as Foundry writes them."""
    output = build_info["output"]
    for name, contract in output["contracts"]["main.sol"].items():
        path = tmp_path / f"out/{name}.sol/{name}.json"
        path.parent.mkdir(parents=True)
        artifact = {"abi": contract["abi"], "rawMetadata": contract["metadata"], **contract["evm"]}
        path.write_text(json.dumps(artifact | output["sources"]["main.sol"]))
    (tmp_path / "node_modules").symlink_to(SOLC.parent)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYVM_CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def anvil():
    with running_anvil("--hardfork", "prague") as node:
        yield node
