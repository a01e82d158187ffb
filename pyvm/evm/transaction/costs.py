"""What a transaction pays, apart from running code."""

from pyvm.evm.environment import Block
from pyvm.evm.forks import Fork
from pyvm.evm.transaction.model import Transaction
from pyvm.evm.words import word_count

GAS_PER_BLOB = 1 << 17


def base_fee(fork: Fork, block: Block) -> int:
    return block.base_fee if fork.base_fee else 0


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
    gas = _base_gas(tx, fork) + 4 * zeros + fork.nonzero_byte_gas * (len(tx.data) - zeros)
    if tx.to is None:
        gas += fork.creation_gas + fork.initcode_word_gas * word_count(len(tx.data))
    for _, keys in tx.access_list:
        gas += fork.listed_account_gas + fork.listed_slot_gas * len(keys)
    return gas + fork.authorization_gas * len(tx.authorizations)


def floor_gas(tx: Transaction, fork: Fork) -> int:
    """The least that it pays, however little it runs. This binds only from Prague (EIP-7623)."""
    if not fork.floor_byte_gas:
        return 0
    zeros = tx.data.count(0)
    data = fork.floor_zero_byte_gas * zeros + fork.floor_byte_gas * (len(tx.data) - zeros)
    return _base_gas(tx, fork) + data


def _base_gas(tx: Transaction, fork: Fork) -> int:
    """What the floor and the intrinsic gas have in common."""
    listed_bytes = sum(20 + 32 * len(keys) for _, keys in tx.access_list)
    gas = fork.transaction_gas + fork.listed_byte_gas * listed_bytes
    if tx.to is None:
        return gas + fork.new_recipient_gas
    if tx.to == tx.sender:
        return gas
    return gas + fork.recipient_gas + (fork.value_gas if tx.value else 0)
