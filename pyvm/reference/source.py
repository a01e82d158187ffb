"""The Python behind an entry, cut from its file. The browser's library has no `inspect`."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from types import CodeType, FunctionType
from typing import Any

from pyvm import stepper

# A function is shown with the helpers that it calls from these modules.
_RULES = ("pyvm.opcodes.", "pyvm.precompiles.", "pyvm.gas", "pyvm.messages")
_PLUMBING = "pyvm.precompiles.record"
_BRANCH = re.compile(r"^( +)(?:el)?if (kind == .*):\n((?:\1 .*\n)+)", re.MULTILINE)


@cache
def _lines(path: str) -> list[str]:
    with open(path, encoding="utf-8") as file:
        return file.read().splitlines()


@cache
def with_helpers(function: Callable[..., Any]) -> str:
    shown = [function]
    for each in shown:  # the list grows as it is read
        for name in _names(each.__code__):
            helper = each.__globals__.get(name)
            if isinstance(helper, FunctionType) and helper not in shown and _is_rule(helper):
                shown.append(helper)
    return "\n\n\n".join(map(definition, shown)) + "\n"


def stepper_rule(kind: int) -> str:
    """Stack shuffles and jumps have no function, only a branch in the stepper's loop."""
    text = "\n".join(_lines(stepper.__file__))
    for branch in _BRANCH.finditer(text):
        if kind in (getattr(stepper, name) for name in re.findall("[A-Z]+", branch[2])):
            lines = [line.removeprefix(branch[1]) for line in branch[3].splitlines()]
            return "\n".join(["# From the loop in stepper.py.", f"if {branch[2]}:", *lines, ""])
    raise LookupError(f"the stepper has no branch for kind {kind}")


def definition(function: Callable[..., Any]) -> str:
    """From `def` to the next statement of the module, without decorators."""
    code = function.__code__
    rest = "\n".join(_lines(function.__globals__["__file__"])[code.co_firstlineno - 1 :])
    return re.split(r"\n+(?=[^\s)])", rest[rest.index(f"def {code.co_name}(") :])[0]


def _is_rule(function: FunctionType) -> bool:
    return function.__module__.startswith(_RULES) and function.__module__ != _PLUMBING


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
