"""Runs a state test on the executable specification, in this process, and records each step."""

import sys
from collections import Counter
from dataclasses import fields
from importlib import import_module
from typing import NamedTuple
from unittest.mock import patch

from ethereum import trace
from ethereum.exceptions import EthereumException
from ethereum_types.bytes import Bytes0, Bytes20, Bytes32
from ethereum_types.numeric import U8, U64, U256, Uint

from pyvm.evm.environment import Account
from pyvm.evm.machine import RIPEMD
from pyvm.evm.state import Log

MOST_STEPS = 5_000


class Step(NamedTuple):
    """What an instruction finds as it begins."""

    depth: int
    pc: int
    gas: int
    refund: int
    stack: list[int]
    memory: bytes
    return_data: bytes


class Run(NamedTuple):
    steps: list[Step]
    result: tuple | None  # gas used, logs and world; None if the transaction is invalid
    events: Counter


class TooLong(Exception):
    """A random jump has made a loop that only gas would end."""


class Recorder:
    def __init__(self):
        self.steps, self.events = [], Counter()
        self.forgotten_touches = set()

    def __call__(self, evm, event):
        if isinstance(event, trace.OpStart):
            self.record(evm)
            self.events[event.op.name] += 1
        elif isinstance(event, trace.OpException):
            name = type(event.error).__name__
            self.events[name] += 1
            if name == "InvalidOpcode":  # it has no OpStart
                self.record(evm)
        elif isinstance(event, trace.PrecompileEnd):
            self.events["precompile"] += 1
        elif isinstance(event, trace.TransactionEnd) and event.error:
            self.forgotten_touches = getattr(evm, "touched_accounts", set())

    def record(self, evm):
        if len(self.steps) == MOST_STEPS:
            raise TooLong
        refund, frame = 0, evm
        while frame:
            refund, frame = refund + frame.refund_counter, frame.message.parent_evm
        numbers = map(int, (evm.message.depth, evm.pc, evm.gas_left, refund))
        return_data = bytes(getattr(evm, "return_data", b""))
        self.steps.append(Step(*numbers, list(map(int, evm.stack)), bytes(evm.memory), return_data))


def run(test, case):
    """Takes the test's numbers from `case`, where they are already read, but for signatures."""
    name = "constantinople" if case.fork.name == "petersburg" else case.fork.name
    fork, states, types, transactions, vm = (
        import_module(f"ethereum.forks.{name}.{module}")
        for module in ("fork", "state", "fork_types", "transactions", "vm")
    )
    state = states.State()
    for address, account in case.world.items():
        held = types.Account(Uint(account.nonce), U256(account.balance), account.code)
        states.set_account(state, _address(address), held)
        for key, value in account.storage.items():
            states.set_storage(state, _address(address), _word(key), U256(value))
    block, output = _block(vm, state, test, case.block), vm.BlockOutput()
    tx = _transaction(transactions, types, test, case.transaction)

    recorder = Recorder()
    sys.setrecursionlimit(12 * 1_024)  # the specification recurses for each call
    previous = trace.set_evm_trace(recorder)
    try:
        # Signing and recovering would take longer than the run.
        with patch.object(fork, "recover_sender", lambda *_: _address(case.transaction.sender)):
            fork.process_transaction(block, output, tx, Uint(0))
    except EthereumException:
        return Run([], None, Counter(["invalid transaction"]))
    finally:
        trace.set_evm_trace(previous)
    logs = [
        Log(int.from_bytes(log.address), tuple(map(int.from_bytes, log.topics)), bytes(log.data))
        for log in output.block_logs
    ]
    world = _world(state)
    # The one place where pyvm follows the clients instead: see docs/conformance.md.
    if _address(RIPEMD) in recorder.forgotten_touches and world.get(RIPEMD) == Account():
        del world[RIPEMD]
        recorder.events["RIPEMD departure"] += 1
    return Run(recorder.steps, (int(output.block_gas_used), logs, world), recorder.events)


def _address(number):
    return Bytes20(number.to_bytes(20))


def _word(number):
    return Bytes32(number.to_bytes(32))


def _build(kind, **values):
    """Each fork has its own classes, with some of these fields."""
    return kind(**{field.name: values[field.name] for field in fields(kind)})


def _block(vm, state, test, block):
    return _build(
        vm.BlockEnvironment,
        chain_id=U64(block.chain_id),
        state=state,
        block_gas_limit=Uint(block.gas_limit),
        block_hashes=[_word(block.hashes[number]) for number in sorted(block.hashes)],
        coinbase=_address(block.coinbase),
        number=Uint(block.number),
        base_fee_per_gas=Uint(block.base_fee),
        time=U256(block.timestamp),
        difficulty=Uint(block.prev_randao),
        prev_randao=_word(block.prev_randao),
        excess_blob_gas=U64(int(test["env"]["currentExcessBlobGas"], 16)),
        parent_beacon_block_root=_word(0),
    )


def _transaction(module, types, test, tx):
    name = ("Legacy", "AccessList", "FeeMarket", "Blob", "SetCode")[tx.type] + "Transaction"
    authorizations = tuple(
        types.Authorization(
            U256(int(each["chainId"], 16)),
            _address(int(each["address"], 16)),
            U64(int(each["nonce"], 16)),
            U8(int(each["yParity"], 16)),
            U256(int(each["r"], 16)),
            U256(int(each["s"], 16)),
        )
        for each in test["transaction"].get("authorizationList", ())
    )
    return _build(
        getattr(module, name, module.Transaction),
        chain_id=U64(1),
        nonce=(U64 if tx.type == 4 else U256)(tx.nonce),
        gas_price=Uint(tx.max_fee),
        max_fee_per_gas=Uint(tx.max_fee),
        max_priority_fee_per_gas=Uint(tx.max_priority_fee),
        gas=Uint(tx.gas),
        to=Bytes0() if tx.to is None else _address(tx.to),
        value=U256(tx.value),
        data=tx.data,
        access_list=tuple(
            module.Access(_address(address), tuple(map(_word, keys)))
            for address, keys in tx.access_list
        ),
        max_fee_per_blob_gas=U256(tx.max_blob_fee),
        blob_versioned_hashes=tuple(map(_word, tx.blob_hashes)),
        authorizations=authorizations,
        **dict.fromkeys(("v", "y_parity", "r", "s"), U256(0)),
    )


def _world(state):
    def storage(address):
        slots = state._storage_tries[address]._data if address in state._storage_tries else {}
        return {int.from_bytes(key): int(value) for key, value in slots.items()}

    return {
        int.from_bytes(address): Account(
            int(account.balance), int(account.nonce), bytes(account.code), storage(address)
        )
        for address, account in state._main_trie._data.items()
    }
