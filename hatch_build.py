"""Builds the playground into the wheel, so that `pyvm serve` needs no Node once installed."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class SiteHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        npm = shutil.which("npm")
        if npm is None:
            raise RuntimeError("Building pyvm from source needs Node ^20.19 or >=22.12, with npm")
        self.site = tempfile.TemporaryDirectory()
        environment = os.environ | {"PYVM_SITE": self.site.name, "PYTHON": sys.executable}
        install = ["install", "--no-save", "--include=dev", "--no-audit", "--no-fund"]
        for arguments in (install, ["run", "build"]):
            subprocess.run(
                [npm, *arguments], cwd=Path(self.root, "web"), env=environment, check=True
            )
        build_data["force_include"][self.site.name] = "pyvm/_site"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if version != "editable":
            self.site.cleanup()
