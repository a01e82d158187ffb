"""Fetches a part of pyvm, or of the standard library, when the page's Python first imports it."""

import importlib
import marshal
import os
import site
import sys
import zlib
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any


class PartFinder:
    """Last on `sys.meta_path`, so it is asked only for what is not installed."""

    def __init__(self, modules_by_part: dict[str, list[str]], download: Callable[[str], Any]):
        self.modules_by_part = modules_by_part
        self.download = download
        self.folder = site.getsitepackages()[0]
        self.installed: set[str] = set()

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        holders = [part for part, modules in self.modules_by_part.items() if name in modules]
        if not holders:
            return None
        if self.installed.isdisjoint(holders):
            self.install(holders[0])
        # Not `path`: the package of a standard module may lie in the library's zip file.
        return PathFinder.find_spec(name, [os.path.join(self.folder, *name.split(".")[:-1])])

    def install(self, part: str) -> None:
        try:
            files = marshal.loads(zlib.decompress(self.download(part).to_bytes()))
        except Exception as error:
            from pyvm.errors import LimitError

            raise LimitError(
                f"a part of pyvm ({part}) could not be downloaded: "
                "check the connection, and try again or reload the page"
            ) from error
        for name, data in files.items():
            path = os.path.join(self.folder, name)
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                file.write(data)
        self.installed.add(part)
        importlib.invalidate_caches()


def install(download: Callable[[str], Any]) -> None:
    modules_by_part = importlib.import_module("packed_parts").MODULES
    sys.meta_path.append(PartFinder(modules_by_part, download))
