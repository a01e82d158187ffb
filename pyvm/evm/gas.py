"""The prices that depend on the state. The figures are the fork's."""

from pyvm.errors import OutOfGas
from pyvm.evm.frame import Frame, Message
from pyvm.evm.state import Slot
from pyvm.evm.state_gas import charge_state, give_back_state
from pyvm.evm.words import Address, Word, word_count

CALL_STIPEND = 2_300

PASSED_ON = "the new frame"  # on a receipt: gas that is handed over, not spent
CODE_DEPOSIT = "storing the code"  # on a receipt: paid once a constructor has returned


def charge_copy(frame: Frame, size: int) -> None:
    frame.charge(3 * word_count(size), "words copied")


def charge_account_access(frame: Frame, address: Address) -> None:
    """The first touch of an account in a transaction costs more (EIP-2929)."""
    fork = frame.env.fork
    if fork.access_lists:
        if frame.state.add(frame.state.warm_addresses, address):
            frame.charge(fork.cold_account_gas, "cold account")
        else:
            frame.charge(fork.warm_gas, "warm account")


def charge_slot_write(frame: Frame, slot: Slot, new: Word) -> None:
    fork, state = frame.env.fork, frame.state
    if fork.sstore_sentry and frame.gas <= CALL_STIPEND:  # EIP-2200: a stipend must not write
        raise OutOfGas(f"runs out of gas: it needs more than 2,300 left, has {frame.gas:,}")
    if state.warm_up(slot):
        frame.charge(fork.sstore_cold_gas, "cold slot")

    current = state.storage[slot]
    # Without net metering, each write is priced as if it were the transaction's first.
    original = state.original_value(slot) if fork.net_metering else current
    if fork.net_metering and new == current:
        frame.charge(fork.sstore_noop_gas, "same value")
    elif original != current:
        frame.charge(fork.sstore_noop_gas, "slot already changed")
        state.add_refund(_refund_on_rewrite(frame, original, current, new))
        if original == new == 0:
            give_back_state(frame, fork.slot_state_gas, "new slot emptied")
    elif current == 0 and new != 0:
        frame.charge(fork.sstore_fill_gas, "first write")
        charge_state(frame, fork.slot_state_gas, "new slot")
    else:
        frame.charge(fork.sstore_update_gas, "update")
        if current != 0 and new == 0:
            state.add_refund(fork.sstore_clear_refund)


def _refund_on_rewrite(frame: Frame, original: Word, current: Word, new: Word) -> int:
    """Make several writes to a slot cost about what their net change would."""
    fork = frame.env.fork
    refund = 0
    if original != 0 and current == 0:
        refund -= fork.sstore_clear_refund
    if original != 0 and new == 0:
        refund += fork.sstore_clear_refund
    if new == original:
        paid = fork.sstore_fill_gas if original == 0 else fork.sstore_update_gas
        refund += paid - fork.sstore_noop_gas
    return refund


def is_new_account(frame: Frame, address: Address, value: int) -> bool:
    """Whether sending here adds an account to the state."""
    if frame.env.fork.clears_empty_accounts:
        return value > 0 and frame.state.is_empty(address)
    return not frame.state.exists(address)


def forward(frame: Frame, message: Message) -> None:
    """Take gas for a child frame: from Tangerine Whistle, at most all but a 64th (EIP-150).
    The whole reservoir goes with it."""
    if frame.env.fork.caps_forwarded_gas:
        message.gas = min(message.gas, frame.gas - frame.gas // 64)
    message.reservoir, frame.reservoir = frame.reservoir, 0
    frame.gas += message.reservoir
    message.gas += message.reservoir
    frame.charge(message.gas, PASSED_ON)
