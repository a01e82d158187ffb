"""What users install gives a working `pyvm serve`, in a clean environment outside the checkout."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from e2e.blog import ADDITION, expect_stack

PROJECT = Path(__file__).parents[1]

pytestmark = pytest.mark.install


def pip(python, *arguments, **options):
    subprocess.run([python, "-m", "pip", "--quiet", *arguments], check=True, **options)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_pyvm_serves_the_playground(source, tmp_path, page, watch):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    tools = tmp_path / "venv/bin"
    without_node = {k: v for k, v in os.environ.items() if k != "PYVM_SITE"} | {"PATH": str(tools)}
    if source == "wheel":
        pip(sys.executable, "wheel", "--no-deps", "--wheel-dir", tmp_path, PROJECT)
        pip(tools / "python", "install", *tmp_path.glob("*.whl"), env=without_node)
    else:
        pip(tools / "python", "install", f"git+{PROJECT.as_uri()}")

    command = [tools / "pyvm", "serve", "--port", "0"]
    options = {"cwd": tmp_path, "env": without_node, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **options) as server:
        try:
            url = re.search(r"http://\S+", server.stdout.readline())[0]
            watch.origins.append(url)
            page.goto(f"{url}#code={ADDITION}&step=end")
            expect_stack(page, "0x5")
        finally:
            server.terminate()
