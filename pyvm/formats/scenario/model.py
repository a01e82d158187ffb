"""A scenario: the one description of a run. Links, files, embeds and examples all carry it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from pyvm.contracts.model import Artifact as Artifact
from pyvm.contracts.model import SourceFile as SourceFile
from pyvm.evm.environment import Account, Block
from pyvm.evm.forks import DEFAULT_FORK, FORKS, Fork
from pyvm.evm.words import Address

# Stored links leave these out, so they are part of format version 1 and never change.
PROGRAM_ADDRESS = 0xC0DE00000000000000000000000000000000C0DE
CALLER_ADDRESS = 0xCA11000000000000000000000000000000000001
CALLER_BALANCE = 10**24
GAS = 30_000_000


@dataclass(frozen=True)
class Compiler:
    version: str
    optimize: bool
    via_ir: bool


@dataclass(frozen=True)
class Program:
    """What is in the editor. Only `code` and `address` decide what runs."""

    code: bytes = b""
    address: Address = PROGRAM_ADDRESS
    source: str = ""
    language: Literal["evm", "solidity", "yul"] = "evm"
    contract: str | None = None
    libraries: Mapping[str, Address] = field(default_factory=dict)
    compiler: Compiler | None = None


@dataclass(frozen=True)
class Call:
    """One message from outside. Without `to` it is a deployment, and `data` is creation code."""

    to: Address | None = PROGRAM_ADDRESS
    data: bytes = b""
    value: int = 0
    gas: int = GAS
    caller: Address = CALLER_ADDRESS
    origin: Address = CALLER_ADDRESS
    gas_price: int = 0
    form: Mapping[str, Any] | None = None  # what the page encoded `data` from


@dataclass(frozen=True)
class CodeBreakpoint:
    code: str  # "program", or the start of another code's hash
    pc: int


@dataclass(frozen=True)
class LineBreakpoint:
    file: int
    line: int


Breakpoint = CodeBreakpoint | LineBreakpoint


@dataclass(frozen=True)
class Moment:
    call: int = 0
    step: int | Literal["end"] = 0
    breakpoints: tuple[Breakpoint, ...] = ()


@dataclass(frozen=True)
class Scenario:
    program: Program = Program()
    fork: Fork = FORKS[DEFAULT_FORK]
    block: Block = field(default_factory=Block)
    accounts: Mapping[Address, Account] = field(default_factory=dict)
    calls: tuple[Call, ...] = (Call(),)
    artifacts: tuple[Artifact, ...] = ()
    sources: tuple[SourceFile, ...] = ()
    moment: Moment = Moment()
    title: str = ""
