"""EIP-7702: an account lets another's code act for it."""

from pyvm.evm.environment import Environment
from pyvm.evm.messages import MAX_NONCE
from pyvm.evm.state import DELEGATION_PREFIX, State
from pyvm.evm.transaction.model import Authorization


def authorize(state: State, env: Environment, authorization: Authorization) -> None:
    """An authorization that does not hold is skipped. It never makes the transaction invalid."""
    chain_id, address, nonce, authority = authorization
    if chain_id not in (0, env.block.chain_id) or nonce >= MAX_NONCE or authority is None:
        return
    state.add(state.warm_addresses, authority)
    is_contract = state.code(authority) and state.delegate(authority) is None
    if is_contract or state.nonce(authority) != nonce:
        return
    if state.exists(authority) or not state.is_empty(authority):
        state.add_refund(env.fork.authorization_refund)
    code = DELEGATION_PREFIX + address.to_bytes(20) if address else b""
    state.write(state.codes, authority, code)
    state.increment_nonce(authority)
