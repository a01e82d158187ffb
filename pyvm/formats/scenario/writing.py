"""A scenario as JSON. Every value is written out, so that no default can change its meaning."""

from typing import Any

from pyvm.evm.environment import Account, Block
from pyvm.evm.words import Address, address_hex
from pyvm.formats.scenario.drafts import VERSION
from pyvm.formats.scenario.model import Artifact, Call, Program, Scenario

Json = dict[str, Any]


def to_json(scenario: Scenario) -> Json:
    moment = scenario.moment
    return {
        "version": VERSION,
        "title": scenario.title,
        "fork": scenario.fork.name,
        "program": _program(scenario.program),
        "block": _block(scenario.block),
        "accounts": [_account(*entry) for entry in scenario.accounts.items()],
        "calls": [_call(call) for call in scenario.calls],
        "artifacts": [_artifact(artifact) for artifact in scenario.artifacts],
        "sources": [_present(**vars(source)) for source in scenario.sources],
        "moment": {
            "call": moment.call,
            "step": moment.step,
            "breakpoints": [dict(vars(point)) for point in moment.breakpoints],
        },
    }


def _present(**fields: Any) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _program(program: Program) -> Json:
    compiler = program.compiler
    return _present(
        language=program.language,
        source=program.source,
        code="0x" + program.code.hex(),
        address=address_hex(program.address),
        contract=program.contract,
        libraries={name: address_hex(at) for name, at in program.libraries.items()} or None,
        compiler=compiler
        and {"version": compiler.version, "optimize": compiler.optimize, "viaIr": compiler.via_ir},
    )


def _block(block: Block) -> Json:
    return {
        "number": str(block.number),
        "timestamp": str(block.timestamp),
        "coinbase": address_hex(block.coinbase),
        "gasLimit": str(block.gas_limit),
        "baseFee": str(block.base_fee),
        "blobBaseFee": str(block.blob_base_fee),
        "prevRandao": hex(block.prev_randao),
        "chainId": str(block.chain_id),
    }


def _account(address: Address, account: Account) -> Json:
    return {
        "address": address_hex(address),
        "balance": str(account.balance),
        "nonce": str(account.nonce),
        "code": "0x" + account.code.hex(),
        "storage": [{"slot": hex(s), "value": hex(v)} for s, v in account.storage.items()],
    }


def _call(call: Call) -> Json:
    return _present(
        kind="deploy" if call.to is None else "call",
        to=None if call.to is None else address_hex(call.to),
        data="0x" + call.data.hex(),
        value=str(call.value),
        gas=str(call.gas),
        caller=address_hex(call.caller),
        origin=address_hex(call.origin),
        gasPrice=str(call.gas_price),
        form=call.form,
    )


def _artifact(artifact: Artifact) -> Json:
    return _present(
        name=artifact.name,
        creation="0x" + artifact.creation.hex(),
        runtime="0x" + artifact.runtime.hex(),
        abi=artifact.abi,
        creationMap=artifact.creation_map,
        runtimeMap=artifact.runtime_map,
        storageLayout=artifact.storage_layout,
        added=artifact.added or None,
    )
