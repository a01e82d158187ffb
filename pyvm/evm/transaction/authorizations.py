"""EIP-7702: an account lets another's code act for it."""

from pyvm.evm.frame import Frame
from pyvm.evm.messages import MAX_NONCE
from pyvm.evm.state import DELEGATION_PREFIX
from pyvm.evm.state_gas import charge_state
from pyvm.evm.transaction.model import Transaction


def authorize(payer: Frame, tx: Transaction) -> None:
    """An authorization that does not hold is skipped. It never makes the transaction invalid."""
    state, fork = payer.state, payer.env.fork
    written = {tx.sender, tx.to if tx.value else None}  # the intrinsic gas pays for these
    delegated = set()
    for chain_id, address, nonce, authority in tx.authorizations:
        if chain_id not in (0, payer.env.block.chain_id) or nonce >= MAX_NONCE or authority is None:
            continue
        state.add(state.warm_addresses, authority)
        is_contract = state.code(authority) and state.delegate(authority) is None
        if is_contract or state.nonce(authority) != nonce:
            continue

        if state.exists(authority) or not state.is_empty(authority):
            state.add_refund(fork.authorization_refund)
        else:
            charge_state(payer, fork.account_state_gas, "a new authority")
        if authority not in written:
            written.add(authority)
            payer.charge(fork.authority_write_gas, "an authority")
        code = DELEGATION_PREFIX + address.to_bytes(20) if address else b""
        if code and authority not in delegated and not state.original(authority).code:
            delegated.add(authority)
            charge_state(payer, fork.code_byte_state_gas * len(code), "a delegation")
        state.write(state.codes, authority, code)
        state.increment_nonce(authority)
