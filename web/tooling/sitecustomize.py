"""Spares the browser the compiling that Python does anew at every start.

Importing a module compiles its regular expressions, and the methods of its dataclasses and named
tuples, from text. pack.py starts Python once with this module in place, and ships what that
compiled as `compiled_at_build`. Each result is found by its exact text, so none can be stale.
"""

import collections
import contextlib
import dataclasses
import gc
import importlib
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

# It would only walk modules that live for ever. The worker turns it on again once the VM is ready.
gc.disable()

COMPILED: dict[tuple[str | bytes, str | int], Any] = {}
with contextlib.suppress(ImportError):
    COMPILED = importlib.import_module("compiled_at_build").COMPILED

_sre: Any = importlib.import_module("_sre")
_patterns: Any = importlib.import_module("re._compiler")
_compile_pattern = _patterns.compile


def _remembering(run: Callable[..., Any]) -> Callable[..., Any]:
    """`exec` or `eval`, compiling each text once."""

    def run_text(text: str, *namespaces: Any) -> Any:
        key = text, run.__name__
        if key not in COMPILED:
            COMPILED[key] = compile(text, "<string>", run.__name__, dont_inherit=True)
        return run(COMPILED[key], *namespaces)

    return run_text


def _pattern(text: Any, flags: int = 0) -> Any:
    known = COMPILED.get((text, flags)) if isinstance(text, str | bytes) else None
    return _sre.compile(text, *known) if known else _compile_pattern(text, flags)


def _recording_pattern(text: Any, flags: int = 0) -> Any:
    def record(source: Any, all_flags: int, code: list[int], *groups: Any) -> Any:
        if source is not None:
            COMPILED[source, int(flags)] = int(all_flags), [int(word) for word in code], *groups
        return _sre.compile(source, all_flags, code, *groups)

    _patterns._sre = SimpleNamespace(**vars(_sre) | {"compile": record})
    return _compile_pattern(text, flags)


_patterns.compile = _pattern if COMPILED else _recording_pattern
vars(dataclasses)["exec"] = _remembering(exec)
vars(collections)["eval"] = _remembering(eval)
