"""The project in shop/, as the real forge and the real Hardhat 2 and 3 build it."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from tests.tools import NODE_MODULES, foundry

HERE = Path(__file__).parent
SOLC = HERE / "solc.cjs"
WEB_MODULES = (HERE / "../../web/node_modules").resolve()
OPENZEPPELIN = WEB_MODULES / "@openzeppelin/contracts"
VERSION = json.loads((WEB_MODULES / "solc/package.json").read_text())["version"]


def run(command, folder):
    home = folder.parent / f"{folder.name}-home"
    home.mkdir(exist_ok=True)
    settings = {"HOME": str(home), "CI": "1", "HARDHAT_DISABLE_TELEMETRY_PROMPT": "true"}
    environment = {"PATH": os.environ["PATH"], **settings}
    ran = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr


def copy_openzeppelin(to):
    shutil.copytree(OPENZEPPELIN, to, ignore=shutil.ignore_patterns("build"))


def forge_build(folder, *options):
    run([foundry("forge"), "build", "--offline", *options], folder)


def with_forge(folder, *options):
    shutil.copytree(HERE / "shop", folder)
    copy_openzeppelin(folder / "lib/openzeppelin-contracts/contracts")
    remapping = "@openzeppelin/contracts/=lib/openzeppelin-contracts/contracts/"
    (folder / "remappings.txt").write_text(remapping)
    (folder / "foundry.toml").write_text(
        f'[profile.default]\nsolc = "{SOLC}"\n[lint]\nlint_on_build = false\n'
    )
    forge_build(folder, *options)
    return folder


def hardhat_project(folder, package, **manifest):
    shutil.copytree(HERE / "shop/src", folder / "contracts")
    copy_openzeppelin(folder / "node_modules/@openzeppelin/contracts")
    (folder / "node_modules/hardhat").symlink_to(NODE_MODULES / package)
    (folder / "package.json").write_text(json.dumps({"name": "shop", **manifest}))


def with_hardhat_2(folder):
    hardhat_project(folder, "hardhat")
    compiler = {
        "compilerPath": str(WEB_MODULES / "solc/soljson.js"),
        "isSolcJs": True,
        "version": VERSION,
        "longVersion": VERSION,
    }
    solidity = {"version": VERSION, "settings": {"evmVersion": "cancun"}}
    (folder / "hardhat.config.js").write_text(
        f'subtask("compile:solidity:solc:get-build", async () => ({json.dumps(compiler)}));\n'
        f"module.exports = {json.dumps({'solidity': solidity})};"
    )
    run(["node", NODE_MODULES / "hardhat/internal/cli/bootstrap.js", "compile"], folder)
    return folder


def with_hardhat_3(folder):
    hardhat_project(folder, "hardhat3", type="module")
    solidity = {"version": VERSION, "path": str(WEB_MODULES / "solc/soljson.js")}
    (folder / "hardhat.config.js").write_text(
        f"export default {json.dumps({'solidity': solidity})}"
    )
    node_22 = next(NODE_MODULES.glob("node-*/bin/node"), "node")
    run([node_22, NODE_MODULES / "hardhat3/dist/src/cli.js", "build"], folder)
    return folder
