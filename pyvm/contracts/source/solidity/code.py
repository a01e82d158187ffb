"""One code with its source: its functions, and which of them a message asks for."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from pyvm.contracts.abi import Abi, Item
from pyvm.contracts.model import Artifact
from pyvm.contracts.source.matching import Match
from pyvm.contracts.source.place import Line, Place
from pyvm.contracts.source.solidity.maps import Entry, Span
from pyvm.contracts.source.solidity.symbols import ContractSymbols, FileSymbols, Function, Statement
from pyvm.contracts.source.solidity.syntax import MALFORMED
from pyvm.contracts.source.types import Member, read_members, read_types
from pyvm.evm.bytecode import Bytecode

# A constructor may need no helper. But only via IR does it DUP the free memory pointer or its place
# as it sets it, or test CALLVALUE with a PUSH next.
_VIA_IR = re.compile(
    rb"(?:\x60.|\x61..)(?:\x80\x60\x40\x52|(?:\x60\x40\x52)?\x34[\x60\x61])"
    rb"|\x60\x40(?:\x60.|\x61..)\x81\x52",
    re.DOTALL,
)


class EntryPoint(NamedTuple):
    name: str | None  # none if it is not known, or there is no such function
    function: Function | None
    item: Item | None  # in the ABI
    is_missing: bool = False


def state_variables(artifact: Artifact) -> list[Member]:
    """Read them from its symbols, or else from solc's storage layout, which has the same form."""
    layout = artifact.symbols or artifact.storage_layout or {}
    try:
        members = read_members(layout.get("storage", ()), read_types(layout.get("types")))
    except MALFORMED:
        return []
    # Symbols tell private variables of one name apart by their contracts, but a layout does not.
    counts = Counter(one.name for one in members)
    return [
        one._replace(name=f"{one.name} (slot {one.slot}, byte {one.offset})")
        if counts[one.name] > 1
        else one
        for one in members
    ]


class SourceCode:
    def __init__(
        self,
        match: Match,
        bytecode: Bytecode,
        entries: Mapping[int, Entry],
        spans: Mapping[int, Span],
        files: Mapping[int, FileSymbols],
        contract: ContractSymbols | None,
        other_files: Sequence[FileSymbols],
    ) -> None:
        self.artifact, self.is_creation = match
        self.name = self.artifact.name.rpartition(":")[2]
        self.bytecode, self.entries, self.spans = bytecode, entries, spans
        self.files, self.contract = files, contract
        self.other_files = other_files  # which have no code here, though they may have constants
        if contract and any(file.misplaces_variables for file in files.values()):
            contract.build = "unknown"
        # Unoptimised and not via IR: the map is right, and each variable has one place.
        self.is_plain = contract is not None and contract.build == "plain"
        # If the build is not known, it is taken for the kind whose ranges tell least.
        self.is_via_ir = contract is not None and contract.build not in ("plain", "optimised")
        self._functions: dict[str, list[Function]] = defaultdict(list)
        self.standing_for = lru_cache(256)(self._standing_for)
        self.place = lru_cache(None)(self._place)
        for file in files.values():
            for function in file.functions:
                self._functions[function.name or function.kind].append(function)

    @cached_property
    def is_guesswork(self) -> bool:
        """Whether it has no symbols and went via IR, where helpers have their contract's range."""
        return not self.contract and self._seems_via_ir()

    @cached_property
    def has_loose_ranges(self) -> bool:
        """Whether a statement may have no range, or that of an equal expression elsewhere."""
        build = self.contract and self.contract.build
        return build == "via IR" or (build == "unknown" and self._seems_via_ir())

    def _seems_via_ir(self) -> bool:
        if (origin := self.artifact.origin) and origin.settings and origin.settings.get("viaIR"):
            return True
        whole = {span for file in self.files.values() for span in file.contracts.values()}
        return bool(_VIA_IR.match(self.artifact.creation)) or any(
            entry.nesting < 0 or self.bytecode.name_at(pc) in ("SLT", "SLOAD", "SSTORE")
            for pc, entry in self.entries.items()
            if self.spans.get(pc) in whole
        )

    @cached_property
    def abi(self) -> Abi:
        return Abi.from_json(self.artifact.abi)

    @cached_property
    def storage(self) -> list[Member]:
        """Its state variables."""
        return state_variables(self.artifact)

    @cached_property
    def span(self) -> Span:
        """Of the contract."""
        own = (
            file.contracts[self.name] for file in self.files.values() if self.name in file.contracts
        )
        return next(own, next(iter(self.spans.values())))

    def function_at(self, span: Span | None) -> Function | None:
        return self.files[span.file].function_at(span) if span else None

    def statement_at(self, span: Span | None) -> Statement | None:
        return self.files[span.file].statement_at(span) if span else None

    def named(self, name: str) -> list[Function]:
        """The functions that a call by this name could reach, overriding ones first."""
        bases = self.contract.bases if self.contract else [self.name]
        found = self._functions.get(name, [])
        return sorted(found, key=lambda f: bases.index(f.owner) if f.owner in bases else len(bases))

    def entry_point(self, calldata: bytes) -> EntryPoint:
        """The function that this calldata asks for."""
        if self.is_creation:
            return EntryPoint("constructor", self._declared("constructor"), self.abi.constructor)
        item = self.abi.function(calldata[:4])
        if function := self._declared(calldata[:4].hex()):
            return EntryPoint(function.name, function, item)
        if item:
            return EntryPoint(item.name, self._only(self.named(item.name)), item)
        for kind in ("fallback",) if calldata else ("receive", "fallback"):
            item = next((one for one in self.abi if one.kind == kind), None)
            if (function := self._declared(kind)) or item:
                return EntryPoint(f"<{kind}>", function or self._only(self.named(kind)), item)
        return EntryPoint(None, None, None, is_missing=bool(self.contract or len(self.abi)))

    def _place(self, span: Span) -> Place:
        return self.files[span.file].text.place(span)

    def _standing_for(self, line: Line) -> list[Statement | Function]:
        return self.files[line[0]].standing_for(line[1]) if line[0] in self.files else []

    def _declared(self, key: str) -> Function | None:
        if self.contract is None:
            own = [one for one in self.named(key) if one.owner == self.name and one.kind == key]
            return self._only(own)
        return self._by_place.get(self.contract.entries.get(key))

    def _only(self, functions: list[Function]) -> Function | None:
        own = [one for one in functions if one.owner == self.name] or functions
        return own[0] if len(own) == 1 else None

    @cached_property
    def _by_place(self) -> dict[tuple[str | None, int] | None, Function]:
        # Files that the map mentions come first, and win over those of another build.
        return {(one.owner, one.span.start): one for one in reversed([*self._all_functions()])}

    def _all_functions(self) -> Iterator[Function]:
        for file in self.files.values():
            yield from file.functions
