"""From a draft, which is a scenario's JSON with any field left out or loosely written."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from pyvm.assembly.text import check_code_size, shown
from pyvm.errors import ChoiceNeeded, InputError, LimitError
from pyvm.evm.environment import Account, Block
from pyvm.evm.forks import FORKS, Fork, fork_named
from pyvm.evm.words import Address
from pyvm.formats.pastes import (
    Reading,
    read_address,
    read_code,
    read_data,
    read_number,
    read_wei,
    read_word,
)
from pyvm.formats.pastes.model import NoCode
from pyvm.formats.scenario import model
from pyvm.formats.scenario.fields import Fields, Problems, of_type, one_of
from pyvm.formats.scenario.model import Artifact, Call, Moment, Program, Scenario, SourceFile

VERSION = 1
# What version 1 means by no fork, whatever the default of a later release.
VERSION_1_FORK = "osaka"

_SCENARIO = "version title fork program block accounts calls artifacts sources moment $schema"
_LANGUAGES: tuple[Literal["evm", "solidity", "yul"], ...] = ("evm", "solidity", "yul")
_MOST_ITEMS = 10_000
_EDITOR_FILE = -1  # in a breakpoint on a line of hex or mnemonics
_FIRST_ADDED_FILE = 1_000  # the sources of added artifacts are numbered from here

read_gas = partial(read_number, bits=64)
_read_index = partial(read_number, bits=53)  # what a JavaScript number holds


@dataclass(frozen=True)
class Checked:
    scenario: Scenario  # with defaults in place of what could not be read
    reading: Reading | None  # of the program
    errors: list[InputError]


def from_json(draft: object) -> Scenario:
    """Raises `Problems`, an `InputError` that lists every mistake."""
    checked = check(draft)
    if checked.errors:
        raise Problems(checked.errors)
    return checked.scenario


def check(draft: object) -> Checked:
    errors: list[InputError] = []
    try:
        if isinstance(draft, dict) and draft.get("version") is not None:
            check_version(draft["version"], "scenario")
        return _scenario(Fields(draft, _SCENARIO, "", errors), errors)
    except InputError as error:
        return Checked(Scenario(), None, errors or [error])


def check_version(version: object, subject: str) -> None:
    text = shown(str(version), 20).removesuffix(".0")
    if text == str(VERSION):
        return
    if text.isascii() and text.isdigit() and int(text) > VERSION:
        raise InputError(
            f"this {subject} is from a newer version of pyvm: it has format {text}, "
            f"and this release reads format {VERSION}"
        )
    raise InputError(f"this {subject} is damaged: {text} is not a version of the format")


def _scenario(fields: Fields, errors: list[InputError]) -> Checked:
    fork = fields.get("fork", lambda name: fork_named(of_type(str)(name)), FORKS[VERSION_1_FORK])
    for name in ("accounts", "calls", "artifacts", "sources"):
        if isinstance(items := fields.get(name, lambda v: v, None), list) and items[_MOST_ITEMS:]:
            raise LimitError(f"this is past the limit of {_MOST_ITEMS:,} items", path=name)
    program, reading = _program(fields, fork)
    calls = fields.children("calls", "kind to data value gas caller origin gasPrice form")
    scenario = Scenario(
        program=program,
        fork=fork,
        block=_block(fields),
        accounts=_accounts(fields, fork),
        calls=tuple(_call(call, program.address) for call in calls) or (Call(program.address),),
        artifacts=_artifacts(fields, reading),
        sources=_sources(fields, reading),
        title=fields.text("title") or "",
    )
    return Checked(replace(scenario, moment=_moment(fields, len(scenario.calls))), reading, errors)


def _program(scenario: Fields, fork: Fork) -> tuple[Program, Reading | None]:
    fields = scenario.child("program", "language source code address contract libraries compiler")
    compiler = fields.child("compiler", "version optimize viaIr")
    program = Program(
        code=fields.get("code", _read_bytes_of_code, b""),
        address=fields.get("address", read_address, model.PROGRAM_ADDRESS),
        source=fields.text("source") or "",
        language=fields.get("language", one_of(*_LANGUAGES), _LANGUAGES[0]),
        contract=fields.get("contract", of_type(str), None),
        libraries=fields.table("libraries", read_address),
        compiler=model.Compiler(
            compiler.text("version") or "",
            compiler.get("optimize", of_type(bool), False),
            compiler.get("viaIr", of_type(bool), False),
        )
        if fields.has("compiler")
        else None,
    )
    if program.language != "evm":
        return program, read_code(program.code) if program.code else None
    if program.code and not program.source:
        program = replace(program, source=program.code.hex())
    # A file may put all of its code in accounts and deployments.
    has_world = scenario.has("accounts") or scenario.has("calls")
    code_is_given = fields.has("code") or (has_world and not fields.has("source"))
    try:
        reading = read_program(program, fork)
    except InputError as error:
        if not code_is_given:
            fields.report(_field_at_fault(error), error)
        return program, read_code(program.code) if program.code else None
    if not code_is_given:
        return replace(program, code=reading.code), reading
    if program.code in (b"", reading.code):
        return program, reading
    stored = read_code(program.code)
    note = "The stored code runs, and it is not what this text gives."
    return program, replace(stored, notes=(*stored.notes, note))


def read_program(program: Program, fork: Fork) -> Reading:
    """The reading of a program's source, which has the spans of its instructions."""
    contract, libraries = program.contract, program.libraries
    return read_code(program.source, fork=fork, contract=contract, libraries=libraries)


def _field_at_fault(error: InputError) -> str:
    if isinstance(error, ChoiceNeeded):
        return "libraries" if error.libraries else "contract"
    return "source"


def _read_bytes_of_code(value: object) -> bytes:
    code = read_data(value)
    check_code_size(len(code))
    return code


def _block(scenario: Fields) -> Block:
    names = "number timestamp coinbase gasLimit baseFee blobBaseFee prevRandao chainId"
    fields, default = scenario.child("block", names), Block()
    return Block(
        number=fields.get("number", read_number, default.number),
        timestamp=fields.get("timestamp", read_number, default.timestamp),
        coinbase=fields.get("coinbase", read_address, default.coinbase),
        gas_limit=fields.get("gasLimit", read_gas, default.gas_limit),
        base_fee=fields.get("baseFee", read_wei, default.base_fee),
        blob_base_fee=fields.get("blobBaseFee", read_wei, default.blob_base_fee),
        prev_randao=fields.get("prevRandao", read_word, default.prev_randao),
        chain_id=fields.get("chainId", read_number, default.chain_id),
    )


def _accounts(scenario: Fields, fork: Fork) -> dict[Address, Account]:
    def read_any_code(value: Any) -> bytes:
        try:
            return read_code(value, fork=fork).code
        except NoCode:
            return b""

    accounts: dict[Address, Account] = {}
    for fields in scenario.children("accounts", "address balance nonce code storage"):
        address = fields.need("address", read_address, None)
        if address in accounts:
            fields.report("address", InputError("this account is listed twice"))
        account = Account(
            fields.get("balance", read_wei, 0),
            fields.get("nonce", partial(read_number, bits=64), 0),
            fields.get("code", read_any_code, b""),
            _storage(fields),
        )
        if address is not None:
            accounts[address] = account
    return accounts


def _storage(account: Fields) -> dict[int, int]:
    storage: dict[int, int] = {}
    for fields in account.children("storage", "slot value"):
        slot, value = fields.need("slot", read_word, None), fields.get("value", read_word, 0)
        if slot in storage:
            fields.report("slot", InputError("this slot is listed twice"))
        elif slot is not None:
            storage[slot] = value
    return storage


def _call(fields: Fields, program: Address) -> Call:
    deploys = fields.get("kind", one_of("call", "deploy"), "call") == "deploy"
    if deploys and fields.filled("to"):
        fields.report("to", InputError("a deployment goes to no address"))
    caller = fields.get("caller", read_address, model.CALLER_ADDRESS)
    return Call(
        to=None if deploys else fields.get("to", read_address, program),
        data=fields.get("data", _read_bytes_of_code if deploys else read_data, b""),
        value=fields.get("value", read_wei, 0),
        gas=fields.get("gas", read_gas, model.GAS),
        caller=caller,
        origin=fields.get("origin", read_address, caller),
        gas_price=fields.get("gasPrice", read_wei, 0),
        form=fields.get("form", _read_form, None),
    )


def _read_form(value: object) -> dict[str, Any]:
    """The page shows these as they are, so a link must not be able to put anything else there."""
    form: dict[str, Any] = of_type(dict)(value)
    names = {name: of_type(str)(form[name]) for name in ("contract", "signature") if form.get(name)}
    return names | {"args": [of_type(str)(arg) for arg in of_type(list)(form.get("args", []))]}


def _artifacts(scenario: Fields, reading: Reading | None) -> tuple[Artifact, ...]:
    """Those in the editor's text replace the draft's, but for any that the user has added."""
    names = "name creation runtime abi creationMap runtimeMap storageLayout added"
    own = artifacts_of(reading)
    given = (
        Artifact(
            fields.text("name") or "",
            fields.get("creation", _read_bytes_of_code, b""),
            fields.get("runtime", _read_bytes_of_code, b""),
            fields.get("abi", of_type(list), None),
            fields.text("creationMap"),
            fields.text("runtimeMap"),
            fields.get("storageLayout", of_type(dict), None),
            fields.get("added", of_type(bool), False),
        )
        for fields in scenario.children("artifacts", names)
    )
    return (*own, *(artifact for artifact in given if artifact.added or not own))


def artifacts_of(reading: Reading | None) -> tuple[Artifact, ...]:
    return reading.contracts if reading else ()


def _sources(scenario: Fields, reading: Reading | None) -> tuple[SourceFile, ...]:
    own = sources_of(reading)
    given = (
        SourceFile(
            fields.need("id", _read_index, 0), fields.text("name") or "", fields.text("text")
        )
        for fields in scenario.children("sources", "id name text")
    )
    return (*own, *(source for source in given if source.id >= _FIRST_ADDED_FILE or not own))


def sources_of(reading: Reading | None) -> tuple[SourceFile, ...]:
    return reading.sources if reading else ()


def _read_file(value: object) -> int:
    return _EDITOR_FILE if value == _EDITOR_FILE else _read_index(value)


def read_step(value: object) -> int | Literal["end"]:
    return (
        "end" if isinstance(value, str) and value.strip().lower() == "end" else _read_index(value)
    )


def _moment(scenario: Fields, calls: int) -> Moment:
    fields = scenario.child("moment", "call step breakpoints")
    breakpoints = tuple(
        model.LineBreakpoint(point.need("file", _read_file, 0), point.need("line", _read_index, 1))
        if point.has("line")
        else model.CodeBreakpoint(point.text("code") or "program", point.need("pc", _read_index, 0))
        for point in fields.children("breakpoints", "code pc file line")
    )
    # As a step past the end stops at the end, so does a call.
    call = min(fields.get("call", _read_index, 0), calls - 1)
    return Moment(call, fields.get("step", read_step, 0), breakpoints)
