"""The Python behind an entry, cut from its file. The browser's library has no `inspect`."""

import ast
from collections.abc import Callable, Iterator
from functools import cache
from types import CodeType, FunctionType
from typing import Any

from pyvm.evm import step

# A function is shown with the helpers that it calls from these modules.
_RULES = ("pyvm.evm.opcodes.", "pyvm.evm.precompiles.", "pyvm.evm.gas", "pyvm.evm.messages")
_PLUMBING = "pyvm.evm.precompiles.record"


@cache
def with_helpers(function: Callable[..., Any]) -> str:
    shown = [function]
    for each in shown:  # the list grows as it is read
        for name in _names(each.__code__):
            helper = each.__globals__.get(name)
            if isinstance(helper, FunctionType) and helper not in shown and _is_rule(helper):
                shown.append(helper)
    return "\n\n".join(_definitions(each.__globals__["__file__"])[each.__name__] for each in shown)


@cache
def step_rules() -> dict[int, str]:
    """Stack shuffles and jumps have no function, only a branch in the step. By kind."""
    lines, tree = _read(step.__file__)
    rules: dict[int, str] = {}
    for branch in ast.walk(tree):
        if isinstance(branch, ast.If) and (test := ast.unparse(branch.test)).startswith("kind == "):
            if branch.col_offset > 4:
                continue
            body = lines[branch.lineno : branch.body[-1].end_lineno]
            text = "".join(line[branch.col_offset :] for line in body)
            for name in filter(str.isupper, test.split()):
                rules[getattr(step, name)] = f"# From the step.\nif {test}:\n{text}"
    return rules


@cache
def _definitions(path: str) -> dict[str, str]:
    """A module's functions, without their decorators."""
    lines, tree = _read(path)
    return {
        node.name: "".join(lines[node.lineno - 1 : node.end_lineno])
        for node in tree.body
        if isinstance(node, ast.FunctionDef)
    }


def _read(path: str) -> tuple[list[str], ast.Module]:
    with open(path, encoding="utf-8") as file:
        lines = file.readlines()
    return lines, ast.parse("".join(lines))


def _is_rule(function: FunctionType) -> bool:
    return function.__module__.startswith(_RULES) and function.__module__ != _PLUMBING


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
