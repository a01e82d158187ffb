"""Opcodes that begin or end a frame. None recurses: each hands a request to the machine.

A call or a create gets its output later, when the machine has run the message.
"""

from pyvm.evm.frame import Frame, Halt, Message
from pyvm.evm.gas import is_new_account
from pyvm.evm.messages import call_message, create_message, send_ether
from pyvm.evm.opcodes.environment import ACCOUNT_ACCESS
from pyvm.evm.opcodes.record import opcode
from pyvm.evm.opcodes.storage import IN_STATIC_CALL
from pyvm.evm.state_gas import charge_state
from pyvm.evm.words import ADDRESS_MASK, Word

CALLING = (
    f"the gas passed on, and memory growth; {ACCOUNT_ACCESS}; "
    "{delegation}that again for the delegate of an account that has one (EIP-7702); "
    "{caps_forwarded_gas}at most 63/64 of the gas that is left is passed on"
)
SENDING = "{call_value_gas} to send value, of which the callee gets a stipend of 2,300 to spend"
CALL_INPUT, CALL_OUTPUT = ("in_offset", "in_size"), ("out_offset", "out_size")
CREATING = (
    "the gas passed on, and memory growth; {initcode_word_gas} for each word of creation code; "
    "{account_state_gas} state gas if the account is new; "
    "{caps_forwarded_gas}all but a 64th of the gas that is left is passed on; "
    "out of that, {code_byte_gas} for each byte of deployed code; "
    "out of that, {code_byte_state_gas} state gas for each byte of deployed code, "
    "and {code_word_gas} gas for each word"
)
CREATE_FAILS = IN_STATIC_CALL + " The creation code is over {max_initcode_size} bytes."


@opcode(
    0xF0,
    gas=32_000,
    plus=CREATING,
    fails=CREATE_FAILS,
    reads=("offset", "size"),
    says="run {size:bytes} from {offset:hex} in memory as a constructor, sending {value:wei}",
)
def create(frame: Frame, value: Word, offset: Word, size: Word) -> Message:
    """Run creation code, and install what it returns at an address made from this account's
    nonce. Gives the address, or 0 on failure."""
    return create_message(frame, value, (offset, size), salt=None)


@opcode(
    0xF1,
    gas=40,
    plus=f"{CALLING}; {SENDING}; "
    "{clears_empty_accounts}{new_account_gas} if that makes a new account; "
    "{account_state_gas} state gas if that makes a new account; "
    "before Spurious Dragon, {new_account_gas} if the account does not exist, even with no value",
    fails="It sends value inside a STATICCALL.",
    says="call {to:address} with {in_size:bytes} and {value:wei}",
    reads=CALL_INPUT,
    writes=CALL_OUTPUT,
)
def call(
    frame: Frame,
    gas: Word,
    to: Word,
    value: Word,
    in_offset: Word,
    in_size: Word,
    out_offset: Word,
    out_size: Word,
) -> Message:
    """Run another account's code on its own storage. Gives 1 on success, or else 0."""
    return call_message(frame, "CALL", gas, to, value, (in_offset, in_size), (out_offset, out_size))


@opcode(
    0xF2,
    gas=40,
    plus=f"{CALLING}; {SENDING}",
    says="run the code of {to:address} on this account's storage, with {in_size:bytes}",
    reads=CALL_INPUT,
    writes=CALL_OUTPUT,
)
def callcode(
    frame: Frame,
    gas: Word,
    to: Word,
    value: Word,
    in_offset: Word,
    in_size: Word,
    out_offset: Word,
    out_size: Word,
) -> Message:
    """Run another account's code on this one's storage, with this one as the caller.
    Gives 1 on success, or else 0."""
    input_, output = (in_offset, in_size), (out_offset, out_size)
    return call_message(frame, "CALLCODE", gas, to, value, input_, output)


@opcode(
    0xF3,
    gas=0,
    plus="memory growth; in a constructor, {code_byte_gas} for each byte of deployed code; "
    "in a constructor, {code_byte_state_gas} state gas for each byte of deployed code, "
    "and {code_word_gas} gas for each word",
    reads=("offset", "size"),
    says="end this call, returning {size:bytes} from {offset:hex} in memory",
)
def return_(frame: Frame, offset: Word, size: Word) -> Halt:
    """End the frame with success, and a range of memory as its output."""
    return Halt(frame.read(offset, size))


@opcode(
    0xF4,
    gas=40,
    since="homestead",
    plus=CALLING,
    says="run the code of {to:address} as if it were this account's, with {in_size:bytes}",
    reads=CALL_INPUT,
    writes=CALL_OUTPUT,
)
def delegatecall(
    frame: Frame,
    gas: Word,
    to: Word,
    in_offset: Word,
    in_size: Word,
    out_offset: Word,
    out_size: Word,
) -> Message:
    """Run another account's code on this one's storage, keeping the caller and the value.
    Gives 1 on success, or else 0."""
    input_, output = (in_offset, in_size), (out_offset, out_size)
    return call_message(frame, "DELEGATECALL", gas, to, 0, input_, output)


@opcode(
    0xF5,
    gas=32_000,
    since="constantinople",
    plus=f"6 for each word hashed, {CREATING}",
    fails=CREATE_FAILS,
    reads=("offset", "size"),
    says="run {size:bytes} from {offset:hex} in memory as a constructor, with salt {salt:hex}",
)
def create2(frame: Frame, value: Word, offset: Word, size: Word, salt: Word) -> Message:
    """Like CREATE, at an address made from the salt and the creation code, and so known in
    advance."""
    return create_message(frame, value, (offset, size), salt)


@opcode(
    0xFA,
    gas=700,
    since="byzantium",
    plus=CALLING,
    says="call {to:address} with {in_size:bytes}, forbidding changes to the state",
    reads=CALL_INPUT,
    writes=CALL_OUTPUT,
)
def staticcall(
    frame: Frame,
    gas: Word,
    to: Word,
    in_offset: Word,
    in_size: Word,
    out_offset: Word,
    out_size: Word,
) -> Message:
    """Like CALL, but any change to the state fails. Gives 1 on success, or else 0."""
    input_, output = (in_offset, in_size), (out_offset, out_size)
    return call_message(frame, "STATICCALL", gas, to, 0, input_, output)


@opcode(
    0xFD,
    gas=0,
    since="byzantium",
    plus="memory growth",
    reads=("offset", "size"),
    says="undo this call, giving back {size:bytes} from {offset:hex} in memory",
)
def revert(frame: Frame, offset: Word, size: Word) -> Halt:
    """Undo the frame's changes, but keep its gas and give a range of memory as the reason."""
    return Halt(frame.read(offset, size), reverted=True)


@opcode(
    0xFF,
    gas=0,
    plus="{selfdestruct_new_account_gas} if it makes a new account; "
    "{account_state_gas} state gas for that too; "
    "{cold_account_gas} for a cold one; it refunds {selfdestruct_refund}, once for each account",
    fails=IN_STATIC_CALL,
    says="send this account's whole balance to {recipient:address}, and stop",
)
def selfdestruct(frame: Frame, recipient: Word) -> Halt:
    """Send the whole balance away and stop. The account goes when the transaction ends; from
    Cancun, only if the same transaction created it."""
    fork, state, own = frame.env.fork, frame.state, frame.message.address
    recipient &= ADDRESS_MASK
    balance = state.balance(own)
    if fork.access_lists and state.add(state.warm_addresses, recipient):
        frame.charge(fork.cold_account_gas, "cold account")
    if is_new_account(frame, recipient, balance):
        frame.charge(fork.selfdestruct_new_account_gas, "new account")
        charge_state(frame, fork.account_state_gas, "new account")
    frame.require_writable()

    send_ether(frame, own, recipient, balance)
    if own in state.created or not fork.selfdestruct_only_if_new:
        if fork.selfdestruct_burns:  # ether that is left to oneself
            state.write(state.balances, own, 0)
        if state.add(state.destroyed, own):
            state.add_refund(fork.selfdestruct_refund)
    return Halt()
