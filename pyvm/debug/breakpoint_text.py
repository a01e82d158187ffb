"""Breakpoints in words, as people type them and as a stop is reported."""

from collections.abc import Callable

from pyvm.assembly.numbers import read_address, read_number, read_word
from pyvm.assembly.text import shown
from pyvm.debug.breakpoint_kinds import Breakpoint
from pyvm.debug.places import EDITOR
from pyvm.debug.sentences import short_hex
from pyvm.errors import InputError
from pyvm.evm.words import Address
from pyvm.formats.scenario.events import EventBreakpoint
from pyvm.formats.scenario.model import (
    CodeBreakpoint,
    LineBreakpoint,
    Scenario,
)

_FORMS = "write SLOT, call ADDRESS, log, revert, an opcode, pc N, line N or FILE:N"


def read_breakpoint(text: str, scenario: Scenario, code: str = "program") -> Breakpoint:
    """`code` names the code that a pc is in."""
    file, colon, line = text.strip().rpartition(":")
    if colon:
        return LineBreakpoint(_file_named(file, scenario), _line_number(line))
    kind, _, detail = " ".join(text.split()).partition(" ")
    match kind.lower():
        case "pc" if detail:
            return CodeBreakpoint(code, read_number(detail, bits=32))
        case "line" if detail:
            return LineBreakpoint(_main_file(scenario), _line_number(detail))
        case "write":
            return EventBreakpoint("write", slot=read_word(detail) if detail else None)
        case "call":
            return EventBreakpoint("call", address=_account(detail, scenario))
        case "log":
            return EventBreakpoint("log", address=_account(detail, scenario))
        case "revert":
            return EventBreakpoint("revert", address=_account(detail, scenario))
        case "opcode" if detail:
            return EventBreakpoint("opcode", opcode=detail)
    if kind[:1].isalpha() and not detail and kind.lower() not in ("line", "opcode"):
        return EventBreakpoint("opcode", opcode=kind)
    raise InputError(f"{shown(text) or 'an empty text'} is no breakpoint; give {_FORMS}")


def describe(point: Breakpoint, name_account: Callable[[Address], str]) -> str:
    if isinstance(point, CodeBreakpoint):
        return f"pc {point.pc}"
    if isinstance(point, LineBreakpoint):
        return f"line {point.line}"
    slot = "storage" if point.slot is None else f"slot {short_hex(point.slot)}"
    what, place = {
        "write": (f"a write to {slot}", "of"),
        "call": ("a call", "to"),
        "log": ("a log", "from"),
        "revert": ("a revert or failure", "in"),
        "opcode": (point.opcode or "", "in"),
    }[point.on]
    return what if point.address is None else f"{what} {place} {name_account(point.address)}"


def _account(text: str, scenario: Scenario) -> Address | None:
    from pyvm.formats.scenario.deployments import deployments

    named = {one.name: one.address for one in deployments(scenario) if one.address}
    return (named.get(text) or read_address(text)) if text else None


def _line_number(text: str) -> int:
    if not (line := read_number(text, bits=32)):
        raise InputError("lines count from 1")
    return line


def _main_file(scenario: Scenario) -> int:
    own = [file for file in scenario.sources if file.text is None] or scenario.sources
    if len(own) > 1:
        raise InputError(f"say which file, as in {shown(own[0].name)}:5")
    return own[0].id if own else EDITOR


def _file_named(name: str, scenario: Scenario) -> int:
    """By its whole path, or by the end of it."""
    files = scenario.sources
    found = [f for f in files if f.name == name] or [
        f for f in files if f.name.endswith(f"/{name}")
    ]
    if len(found) == 1:
        return found[0].id
    choices = ", ".join(shown(file.name) for file in (found or files)[:10])
    problem = f"{'several files are' if found else 'no file is'} named {shown(name)}"
    raise InputError(f"{problem}; choose from {choices}" if choices else problem)
