"""The player in a real JupyterLab, installed from the wheel."""

import json
import os
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect

from e2e.playground import Playground
from e2e.test_install import PROJECT, pip

pytestmark = pytest.mark.install

JUPYTERLAB = "jupyterlab==4.7.0"
CELLS = [
    "import pyvm\ndebugger = pyvm.Debugger('PUSH 3 PUSH 2 ADD PUSH 1 SSTORE PUSH 9')\ndebugger",
    "print('position', debugger.position)",
    "debugger.back()\npoint = debugger.break_on('write 1')",
    "pyvm.Debugger('JUMPDEST PUSH0 JUMP', gas=2**48)",
    "pyvm.run('PUSH 7 PUSH0 PUSH0 LOG1 PUSH 42')",
]


@pytest.fixture(scope="module")
def tools(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebook")
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    pip(sys.executable, "wheel", "--no-deps", "--wheel-dir", folder, PROJECT)
    (wheel,) = folder.glob("*.whl")
    pip(folder / "venv/bin/python", "install", f"{wheel}[notebook]", JUPYTERLAB)
    return folder / "venv/bin"


@pytest.fixture
def lab(tools, tmp_path):
    """The address and token of a server that has the notebook, and asks no other host."""
    cells = [
        {
            "cell_type": "code",
            "source": text,
            "metadata": {},
            "outputs": [],
            "execution_count": None,
        }
        for text in CELLS
    ]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": metadata, "cells": cells}
    (tmp_path / "steps.ipynb").write_text(json.dumps(notebook))
    command = [
        *(tools / "jupyter", "lab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"),
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    environment = {"HOME": str(tmp_path), "PATH": f"{tools}{os.pathsep}{os.defpath}"}
    environment["JUPYTER_RUNTIME_DIR"] = str(tmp_path / "runtime")
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as server:
        try:
            while not (found := [*tmp_path.glob("runtime/jpserver-*-open.html")]):
                assert server.poll() is None
                time.sleep(0.2)
            info = json.loads(next(found[0].parent.glob("jpserver-*.json")).read_text())
            yield info["url"], info["token"]
        finally:
            server.terminate()


def test_stepping_in_the_player_or_in_python_moves_both(lab, browser):
    url, token = lab
    with browser.new_context(viewport={"width": 1200, "height": 2600}) as context:
        page, requested = context.new_page(), []
        page.on("request", lambda request: requested.append(request.url))
        page.goto(f"{url}lab/tree/steps.ipynb?token={token}")
        expect(page.get_by_text("(ipykernel) | Idle")).to_be_visible(timeout=90_000)

        def run_cell(index):
            cell = page.locator(".jp-CodeCell").nth(index)
            cell.locator(".cm-content").click()
            page.keyboard.press("Control+Enter")
            expect(cell.locator(".jp-InputPrompt")).to_have_text(f"[{index + 1}]:")
            return cell

        player = Playground(run_cell(0))
        player.press("Step", 3)
        player.expect_stack(5)
        expect(run_cell(1)).to_contain_text("position 3")
        run_cell(2)
        player.expect_stack(2, 3)
        player.press("Run")
        player.expect_stack(1, 5)

        endless = Playground(run_cell(3))
        endless.press("Run")
        endless.press("Pause")
        expect(endless.page.get_by_role("slider")).not_to_have_value("0")

        result = Playground(run_cell(4))
        result.expect_stack(42)
        expect(result.region("Logs")).to_contain_text("0x7")
        result.press("Back")
        result.expect_stack()
        assert all(each.startswith((url, "blob:", "data:")) for each in requested)
