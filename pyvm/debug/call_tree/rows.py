"""A node of the call tree as a decoded row, which the page and the terminal both draw."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Literal, NotRequired, TypedDict

from pyvm.assembly.layout import constructor_arguments
from pyvm.contracts.abi import written
from pyvm.contracts.decoding.console import console_text
from pyvm.contracts.decoding.decoder import DecodedItem
from pyvm.contracts.decoding.revert_reasons import revert_reason, unknown_error
from pyvm.contracts.source.tracker import Activation
from pyvm.debug.call_stack import stack_frame
from pyvm.debug.call_tree.nodes import BalanceChange, Emitted, Node, Transfer, Write
from pyvm.debug.call_tree.tree import CallTree
from pyvm.debug.sentences import short_address
from pyvm.debug.timeline.calls import KEPT_BYTES, CallRecord
from pyvm.evm.words import Address, Word, address_hex
from pyvm.execution.console import CONSOLE

RowKind = Literal["call", "create", "function", "event", "transfer", "write", "balance", "console"]

_GUESS = " (a guess)"
_LONGEST_TEXT = 1_000
_MOST_NOTES = 10
_LEAST_ADDRESS = 2**112  # a smaller word is more likely an amount
_MOST_WORDS = 16
_DEEPEST_NESTED_CALL = 4
_DEEPEST_HASH = 3


class RowAccount(TypedDict):
    address: str
    label: str  # a name where there is one, or else the address in short


class RowArgument(TypedDict):
    name: str  # empty where the ABI has none
    text: str
    whole: NotRequired[str]  # an address, where the text names or shortens it
    spelt: NotRequired[str]  # an array or a struct that holds addresses, with each in full


class LinePlace(TypedDict):
    file: str
    line: int
    guess: bool  # optimised code leaves another line possible


class RowFailure(TypedDict):
    reason: str
    began: bool  # in this call, rather than in one that it made
    step: int  # at which it began
    place: LinePlace | None  # of this call's own last step


class TraceRow(TypedDict):
    """One line of the call tree. A field that its kind lacks is none, or empty."""

    index: int  # in the whole tree
    kind: RowKind
    depth: int
    call: int  # of the scenario
    step: int  # at which it is about to happen
    end: int | None
    size: int  # the rows beneath it
    place: LinePlace | None  # the line that does it
    opcode: str | None
    sender: RowAccount | None
    target: (
        RowAccount | None
    )  # whose code is called; or the emitter, the recipient, the slot's owner
    token: RowAccount | None  # of a transfer, unless it is of ether
    name: str  # of a function, event or slot, or else its selector or topic; a console's text
    args: list[RowArgument]
    guess: bool  # the name is from the table of common names
    notes: list[str]  # what is odd about its bytes, other names that fit, and calls within them
    value: str | None  # in wei, or a token's smallest unit
    gas: str | None  # with that of what it calls
    result: str | None
    failure: RowFailure | None
    caveat: Literal["empty", "undone"] | None  # it found no code; a failure took it back
    slot: str | None
    before: str | None
    after: str | None
    afterLabel: NotRequired[str]  # of the account whose address is written
    hashed: NotRequired[str]  # how a slot with no name was made: "keccak(sender, 1)"


def kind_of(node: Node) -> RowKind:
    match node.fact:
        case CallRecord(message=message):
            is_console = message.code_address == CONSOLE and not message.code
            return "create" if message.creates else "console" if is_console else "call"
        case Activation():
            return "function"
        case Emitted():
            return "event"
        case Transfer():
            return "transfer"
        case Write():
            return "write"
        case BalanceChange():
            return "balance"


class Rows:
    """Decodes a tree's nodes. `unnamed` writes an address that has no label."""

    def __init__(self, tree: CallTree, unnamed: Callable[[Address], str] = short_address) -> None:
        assert tree.inspection is not None
        self._tree, self._inspection, self._unnamed = tree, tree.inspection, unnamed
        self._decoding = tree.inspection.decoding

    def row(self, index: int) -> TraceRow:
        node = self._tree.nodes[index]
        fact, kind = node.fact, kind_of(node)
        has_place = node.depth and kind != "balance"
        row = TraceRow(
            index=index,
            kind=kind,
            depth=node.depth,
            call=node.call,
            step=node.step,
            end=node.end,
            size=node.size,
            place=self._place(node.caller or self._running(node, node.step)) if has_place else None,
            opcode=None,
            sender=None,
            target=None,
            token=None,
            name="",
            args=[],
            guess=False,
            notes=[],
            value=None,
            gas=None if node.gas is None else str(node.gas),
            result=None,
            failure=None,
            caveat="undone" if node.is_undone and kind != "console" else None,
            slot=None,
            before=None,
            after=None,
        )
        match fact:
            case CallRecord() if kind == "console":
                row["name"], row["gas"] = console_text(fact.message.data), None
            case CallRecord():
                self._fill_call(row, node, fact)
            case Activation():
                self._fill_function(row, node, fact)
            case Emitted():
                self._fill_event(row, fact)
            case Transfer():
                row["sender"], row["target"] = self._party(fact.sender), self._party(fact.recipient)
                row["token"] = None if fact.token is None else self._party(fact.token)
                row["value"], row["opcode"] = str(fact.amount), fact.opcode
                if fact.token_id is not None:
                    row["args"] = [{"name": "id", "text": str(fact.token_id)}]
            case Write():
                if fact.opcode == "SSTORE":
                    row["name"] = self._slot_name(fact)
                if not row["name"] and (hashed := self._hashed(fact.slot)):
                    row["hashed"] = hashed
                row["opcode"], row["slot"] = fact.opcode, hex(fact.slot)
                is_address = _LEAST_ADDRESS <= fact.after < 2**160
                if is_address and (label := self._label(fact.after)) != self._unnamed(fact.after):
                    row["afterLabel"] = label
        if isinstance(fact, Write | BalanceChange):
            row["target"] = self._party(fact.address)
            row["before"], row["after"] = str(fact.before), str(fact.after)
        return row

    def _slot_name(self, write: Write) -> str:
        given = self._inspection.given_name(write.address, write.slot)
        return given or self._inspection.slot_name(write.slot, [write.code]) or ""

    def _hashed(self, word: Word, depth: int = 0) -> str | None:
        """Write a word as the hash of one or two others, if the run has made it so."""
        data, offset = self._inspection.preimages(word) or (b"", 0)
        if len(data) not in (32, 64) or depth == _DEEPEST_HASH:
            return None
        parts = (int.from_bytes(data[at : at + 32]) for at in range(0, len(data), 32))
        texts = (self._hashed(part, depth + 1) or self._key(part) for part in parts)
        return f"keccak({', '.join(texts)})" + f" + {offset}" * bool(offset)

    def _key(self, word: Word) -> str:
        if _LEAST_ADDRESS <= word < 2**160:
            return self._label(word)
        return str(word) if word < 1_000 else hex(word)

    def _fill_function(self, row: TraceRow, node: Node, function: Activation) -> None:
        row["name"] = function.name or ""
        for value in node.arguments:
            text = "?" if value.note else _cut(value.whole_text(self._label))
            row["args"].append({"name": value.name, "text": text})
            if value.type.kind == "address" and isinstance(value.content, int):
                row["args"][-1]["whole"] = address_hex(value.content)

    def _fill_call(self, row: TraceRow, node: Node, record: CallRecord) -> None:
        message = record.message
        asked, answered = self._decoding.of_record(record)
        row["opcode"], row["sender"] = message.kind, self._party(message.caller)
        row["target"] = self._party(message.code_address, message.code)
        row["value"] = str(message.value) if message.value else None
        if message.kind == "STATICCALL":  # it has done nothing to undo
            row["caveat"] = None
        if record.precompile:
            row["target"] = {
                "address": address_hex(message.code_address),
                "label": record.precompile,
            }
        if message.creates:
            row["name"], asked = "constructor", self._decoding.constructor(message.code)
        if asked:
            self._fill_decoded(row, asked)
        elif message.creates:
            if node.depth == 0:  # to find them takes too long for each of a factory's many
                words = _words(constructor_arguments(message.code))
                row["args"] = [{"name": "", "text": text} for text in words]
        else:
            selector = 4 * (len(message.data) >= 4 and not record.precompile)
            row["name"] = f"0x{message.data[:selector].hex()}" if selector else ""
            row["args"] = [{"name": "", "text": text} for text in _words(message.data[selector:])]
        if answered:
            row["notes"] += islice(self._notes(answered), _MOST_NOTES)
        is_cut = not message.creates and record.input_size > KEPT_BYTES
        if is_cut or (answered and record.output_size > KEPT_BYTES):
            row["notes"] = [f"only the first {KEPT_BYTES:,} bytes are decoded"]
        self._fill_outcome(row, node, record, answered)

    def _fill_outcome(
        self, row: TraceRow, node: Node, record: CallRecord, answered: DecodedItem | None
    ) -> None:
        if (outcome := record.outcome) is None:
            return
        text = self._text(answered) if answered else ", ".join(_words(outcome.output)) or None
        if failure := node.failure:
            if outcome.reason != "revert":
                reason = outcome.error
            else:
                unknown = None if answered else unknown_error(outcome.output)
                reason = revert_reason(outcome.output) or unknown or text or failure.cause
            row["failure"] = {
                "reason": reason or "reverted without a reason",
                "began": failure.began_here,
                "step": failure.step,
                "place": self._place(self._running(node, (node.end or 0) - 1)),
            }
        elif record.message.creates:
            row["result"] = f"{record.output_size:,} bytes of code"
        else:
            # The guess is that of the function's name, which is marked.
            row["result"] = text and text.removesuffix(_GUESS * row["guess"])
            row["caveat"] = row["caveat"] or ("empty" if record.is_empty else None)

    def _fill_event(self, row: TraceRow, emitted: Emitted) -> None:
        log = emitted.log
        row["target"], row["opcode"] = self._party(log.address), f"LOG{len(log.topics)}"
        if found := self._decoding.event(log, emitted.code):
            return self._fill_decoded(row, found)
        row["name"] = f"{log.topics[0]:#x}" if log.topics else ""
        row["args"] = [{"name": "topic", "text": hex(topic)} for topic in log.topics[1:]]
        row["args"] += [{"name": "", "text": text} for text in _words(log.data)]
        return None

    def _fill_decoded(self, row: TraceRow, found: DecodedItem) -> None:
        row["name"], row["guess"] = found.item.name or row["name"], found.is_guess
        row["args"] = [
            {"name": value.name, "text": _cut(written(value, self._label, pretty=True))}
            for value in found.data.values
        ]
        for argument, value in zip(row["args"], found.data.values, strict=True):
            if value.type.kind == "address" and isinstance(value.content, int):
                argument["whole"] = address_hex(value.content)
            elif value.parts and (spelt := _cut(written(value, pretty=True))) != argument["text"]:
                argument["spelt"] = spelt
        row["notes"] += islice(self._notes(found), _MOST_NOTES)

    def _notes(self, found: DecodedItem, depth: int = 0) -> Iterator[str]:
        yield from found.oddities()
        yield from (f"it could also be {one}" for one in found.alternatives)
        for value in found.data.walk() if depth < _DEEPEST_NESTED_CALL else ():
            if inner := self._decoding.nested(value):
                yield f"it holds {self._text(inner)}"
                yield from self._notes(inner, depth + 1)

    def _text(self, found: DecodedItem) -> str:
        return _cut(found.text(self._label)) + _GUESS * found.is_guess

    def _running(self, node: Node, step: int) -> Activation | None:
        return self._tree.running(node.call, max(step, 0))

    def _place(self, running: Activation | None) -> LinePlace | None:
        frame = running and stack_frame(running, self._inspection.sources)
        if not (frame and frame.file and frame.line):
            return None
        return {"file": frame.file, "line": frame.line, "guess": frame.is_in_doubt}

    def _party(self, address: Address, code: bytes = b"") -> RowAccount:
        return {"address": address_hex(address), "label": self._label(address, code)}

    def _label(self, address: Address, code: bytes = b"") -> str:
        label = self._inspection.address_text(address, self._tree.code_at(address) or code)
        return self._unnamed(address) if label == short_address(address) else label


def _words(data: bytes) -> list[str]:
    """Write bytes that nothing explains: a few whole words as numbers, and others as they are."""
    if len(data) % 32 or len(data) > 32 * _MOST_WORDS:
        return [_cut(f"0x{data.hex()}")]
    return [hex(int.from_bytes(data[at : at + 32])) for at in range(0, len(data), 32)]


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"
