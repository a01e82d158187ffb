"""What surrounds a message in a real block: validity, fees, refunds and authorizations."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from pyvm.errors import InvalidTransaction
from pyvm.evm.environment import Block, Environment, World
from pyvm.evm.forks import Fork
from pyvm.evm.frame import Message
from pyvm.evm.gas import NEW_ACCOUNT
from pyvm.evm.interpreter import Interpreter
from pyvm.evm.machine import MAX_NONCE, Machine, Observer
from pyvm.evm.messages import create_address
from pyvm.evm.precompiles import precompiles_for
from pyvm.evm.state import DELEGATION_PREFIX, Log, State
from pyvm.evm.words import Address, Word, word_count
from pyvm.evm.world import Changes

BASE_GAS = 21_000
ACCESS_LIST_ADDRESS_GAS = 2_400
ACCESS_LIST_SLOT_GAS = 1_900
AUTHORIZATION_GAS = 12_500
GAS_PER_BLOB = 1 << 17
BLOB_HASH_VERSION = 1


class Authorization(NamedTuple):
    """EIP-7702: `authority` lets the code at `address` act for it. None: a bad signature."""

    chain_id: int
    address: Address
    nonce: int
    authority: Address | None


@dataclass(frozen=True)
class Transaction:
    """Before type 2, both fees are the gas price."""

    sender: Address
    to: Address | None
    gas: int
    max_fee: int
    max_priority_fee: int
    type: int = 0
    nonce: int = 0
    value: int = 0
    data: bytes = b""
    access_list: tuple[tuple[Address, tuple[Word, ...]], ...] = ()
    max_blob_fee: int = 0
    blob_hashes: tuple[Word, ...] = ()
    authorizations: tuple[Authorization, ...] = ()


@dataclass(frozen=True, kw_only=True)
class TransactionEnvironment(Environment):
    transaction: Transaction


class Receipt(NamedTuple):
    gas_used: int
    logs: list[Log]
    changes: Changes


def blob_base_fee(excess_blob_gas: int, fork: Fork) -> int:
    """e ** (excess / fraction), by the Taylor series in whole numbers that EIP-4844 fixes."""
    fraction = fork.blob_fee_fraction
    total, term, power = 0, fraction, 0
    while term:
        total += term
        power += 1
        term = term * excess_blob_gas // (fraction * power)
    return total // fraction if fraction else 0


def intrinsic_gas(tx: Transaction, fork: Fork) -> int:
    """What a transaction pays before any code runs."""
    zeros = tx.data.count(0)
    gas = BASE_GAS + 4 * zeros + fork.nonzero_byte_gas * (len(tx.data) - zeros)
    if tx.to is None:
        gas += fork.creation_gas + fork.initcode_word_gas * word_count(len(tx.data))
    for _, keys in tx.access_list:
        gas += ACCESS_LIST_ADDRESS_GAS + ACCESS_LIST_SLOT_GAS * len(keys)
    return gas + NEW_ACCOUNT * len(tx.authorizations)


def floor_gas(tx: Transaction, fork: Fork) -> int:
    """From Prague, the least that a transaction pays for its data (EIP-7623)."""
    tokens = 4 * len(tx.data) - 3 * tx.data.count(0)
    return BASE_GAS + fork.floor_token_gas * tokens if fork.floor_token_gas else 0


def first_message(
    state: State,
    env: Environment,
    caller: Address,
    to: Address | None,
    data: bytes,
    value: int,
    gas: int,
) -> Message:
    """The outermost message. It also warms the addresses that any transaction finds warm."""
    if to is None:
        address = create_address(caller, state.nonce(caller))
        message = Message("CREATE", caller, address, address, data, gas, value)
    else:
        delegate = state.delegate(to) if env.fork.delegation else None
        source = to if delegate is None else delegate
        message = Message("CALL", caller, to, source, state.code(source), gas, value, data)
        message.delegated = delegate is not None

    warm = [env.origin, caller, message.address, message.code_address, *precompiles_for(env.fork)]
    if env.fork.warm_coinbase:
        warm.append(env.block.coinbase)
    state.warm_addresses.update(dict.fromkeys(warm, True))
    return message


def begin(
    tx: Transaction,
    world: World,
    fork: Fork,
    block: Block,
    engine: Interpreter | None = None,
    observer: Observer | None = None,
    *,
    mined: bool = False,
) -> Machine:
    """Check the transaction, buy its gas, and give a machine that is about to run it.

    One that was `mined` may have been edited, or follow a rollup's rules, and need only be payable.
    """
    state = State(world)
    for holds, otherwise in (_payable if mined else conditions)(tx, state, fork, block):
        if not holds:
            raise InvalidTransaction(otherwise)

    price = min(tx.max_fee, _base_fee(fork, block) + tx.max_priority_fee)
    env = TransactionEnvironment(fork, block, tx.sender, price, tx.blob_hashes, transaction=tx)
    blob_fee = GAS_PER_BLOB * len(tx.blob_hashes) * block.blob_base_fee
    state.credit(tx.sender, -(tx.gas * price + blob_fee))
    if tx.to is not None:  # the machine counts a creation itself
        state.increment_nonce(tx.sender)
    for address, keys in tx.access_list:
        state.add(state.warm_addresses, address)
        state.listed_slots.update((address, key) for key in keys)
    for authorization in tx.authorizations:
        _authorize(state, block, authorization)

    gas = tx.gas - intrinsic_gas(tx, fork)
    message = first_message(state, env, tx.sender, tx.to, tx.data, tx.value, gas)
    return Machine(state, env, message, engine, observer)


def finish(tx: Transaction, machine: Machine) -> Receipt:
    """Run what is left, refund the sender and pay the block's producer.

    The machine is left as its last step left it, so this can be asked again.
    """
    machine.run()
    assert machine.outcome is not None
    state, env, fork = machine.state, machine.env, machine.env.fork
    used = tx.gas - machine.outcome.gas_left
    used -= min(state.refund, used // fork.max_refund_quotient)
    used = max(used, floor_gas(tx, fork))
    mark = len(state.journal)
    try:
        state.credit(tx.sender, (tx.gas - used) * env.gas_price)
        state.credit(env.block.coinbase, used * (env.gas_price - _base_fee(fork, env.block)))
        return Receipt(used, list(state.logs.values()), state.changes(fork))
    finally:
        state.undo_to(mark)


def _base_fee(fork: Fork, block: Block) -> int:
    return block.base_fee if fork.base_fee else 0


def conditions(
    tx: Transaction, state: State, fork: Fork, block: Block
) -> Iterable[tuple[bool, str]]:
    """Each thing that has to hold, and what to say if it does not."""
    yield tx.type <= fork.max_transaction_type, "the transaction type is not yet in this fork"
    yield from _enough_gas(tx, fork)
    if tx.to is None and fork.max_initcode_size is not None:
        yield len(tx.data) <= fork.max_initcode_size, "the creation code is too long"
    if fork.max_transaction_gas is not None:
        yield tx.gas <= fork.max_transaction_gas, "the gas limit is above a transaction's cap"
    yield tx.gas <= block.gas_limit, "the gas limit is above the block's"
    yield tx.nonce < MAX_NONCE, "the nonce can go no higher"
    yield tx.max_priority_fee <= tx.max_fee, "the priority fee is above the maximum fee"
    yield tx.max_fee >= _base_fee(fork, block), "the maximum fee is below the base fee"
    if tx.type >= 3:
        yield tx.to is not None, "this transaction type cannot create a contract"
    if tx.type == 3:
        yield len(tx.blob_hashes) > 0, "a blob transaction has no blobs"
        yield len(tx.blob_hashes) <= fork.max_blobs, "there are too many blobs"
        known = all(blob >> 248 == BLOB_HASH_VERSION for blob in tx.blob_hashes)
        yield known, "a blob hash has an unknown version"
        yield tx.max_blob_fee >= block.blob_base_fee, "the maximum blob fee is below the base fee"
    if tx.type == 4:
        yield len(tx.authorizations) > 0, "the authorization list is empty"

    yield tx.nonce == state.nonce(tx.sender), "the nonce is not the sender's"
    yield _affordable(tx, state)
    delegates = fork.delegation and state.delegate(tx.sender) is not None
    yield delegates or not state.code(tx.sender), "the sender is a contract"  # EIP-3607


def _payable(tx: Transaction, state: State, fork: Fork, block: Block) -> Iterable[tuple[bool, str]]:
    yield from _enough_gas(tx, fork)
    yield _affordable(tx, state)


def _enough_gas(tx: Transaction, fork: Fork) -> Iterable[tuple[bool, str]]:
    yield tx.gas >= intrinsic_gas(tx, fork), "the gas limit is below the intrinsic gas"
    yield tx.gas >= floor_gas(tx, fork), "the gas limit is below the floor for its data"


def _affordable(tx: Transaction, state: State) -> tuple[bool, str]:
    most = tx.gas * tx.max_fee + GAS_PER_BLOB * len(tx.blob_hashes) * tx.max_blob_fee + tx.value
    return state.balance(tx.sender) >= most, "the sender cannot afford the gas and the value"


def _authorize(state: State, block: Block, authorization: Authorization) -> None:
    """An authorization that does not hold is skipped. It never makes the transaction invalid."""
    chain_id, address, nonce, authority = authorization
    if chain_id not in (0, block.chain_id) or nonce >= MAX_NONCE or authority is None:
        return
    state.add(state.warm_addresses, authority)
    is_contract = state.code(authority) and state.delegate(authority) is None
    if is_contract or state.nonce(authority) != nonce:
        return
    if state.exists(authority) or not state.is_empty(authority):
        state.add_refund(NEW_ACCOUNT - AUTHORIZATION_GAS)
    code = DELEGATION_PREFIX + address.to_bytes(20) if address else b""
    state.write(state.codes, authority, code)
    state.increment_nonce(authority)
