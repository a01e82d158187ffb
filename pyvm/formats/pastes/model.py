"""What the reader hands back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from pyvm.assembly.text import counted
from pyvm.errors import InputError

# Line, column, end line and end column: from 1, in code points, with the end excluded.
Span = tuple[int, int, int, int]


class Source(NamedTuple):
    """A file that source maps point into."""

    id: int
    name: str
    text: str


@dataclass(frozen=True)
class Contract:
    """A compiler's output for one contract, linked. A part that the output lacks is empty."""

    name: str
    creation: bytes
    runtime: bytes
    abi: list[Any] | None
    creation_map: str | None
    runtime_map: str | None
    storage_layout: Mapping[str, Any] | None


@dataclass(frozen=True)
class Reading:
    code: bytes
    form: str  # "Foundry artifact, runtime code"
    syntax: Literal["hex", "mnemonics", "other"] = "other"
    notes: tuple[str, ...] = ()
    spans: Mapping[int, Span] = field(default_factory=dict)  # each instruction's text, by pc
    creation: bytes | None = None  # the code itself if it is creation code, or else an artifact's
    choices: tuple[str, ...] = ()  # the contracts, where there are several
    libraries: tuple[str, ...] = ()  # the placeholders that were linked
    contracts: tuple[Contract, ...] = ()
    sources: tuple[Source, ...] = ()

    @property
    def description(self) -> str:
        return f"{self.form}, {counted(len(self.code), 'byte')}"


class ChoiceNeeded(InputError):
    """The text is sound, but the user has to choose a contract or give a library's address."""

    def __init__(
        self, cause: str, *, choices: tuple[str, ...] = (), libraries: tuple[str, ...] = ()
    ) -> None:
        super().__init__(cause)
        self.choices = choices
        self.libraries = libraries


class NoCode(InputError):
    """The text is empty, or as good as empty."""

    def __init__(self) -> None:
        super().__init__("there is no code; give hex such as 6003600201, or mnemonics")
