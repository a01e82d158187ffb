"""Storage lasts for ever, transient storage for one transaction. Each account has its own."""

from pyvm.evm.frame import Frame
from pyvm.evm.gas import charge_slot_write
from pyvm.evm.opcodes.record import opcode
from pyvm.evm.words import Word

IN_STATIC_CALL = "It runs inside a STATICCALL."


@opcode(
    0x54,
    gas=50,
    plus="{cold_slot_gas} for a cold slot or {warm_gas} for a warm one",
    inline=True,
    says="slot {key} holds {result}",
)
def sload(frame: Frame, key: Word) -> Word:
    """Read a slot of storage. One that was never written holds zero."""
    slot = (frame.message.address, key)
    value = frame.state.storage.get(slot)
    if value is None and slot not in frame.state.listed_slots:
        frame.charge(frame.env.fork.cold_slot_gas, "cold slot")
    else:
        frame.charge(frame.env.fork.warm_gas, "warm slot")
    if value is None:
        frame.state.warm_up(slot)
        return frame.state.storage[slot]
    return value


@opcode(
    0x55,
    gas=0,
    plus="before Amsterdam, {sstore_fill_gas} to fill an empty slot, or else {sstore_update_gas}; "
    "from Amsterdam, {sstore_update_gas} to change a slot; "
    "{net_metering}only {sstore_noop_gas} if the value stays the same, or if the transaction has "
    "already changed the slot; {sstore_cold_gas} more if the slot is cold; "
    "clearing a slot refunds {sstore_clear_refund}; "
    "{net_metering}putting back its first value refunds all but {sstore_noop_gas} of the change; "
    "{slot_state_gas} state gas to fill a slot that was empty when the transaction began, "
    "which emptying it again gives back",
    fails=f"{IN_STATIC_CALL} From Istanbul, 2,300 gas or less is left.",
    says="write {value} to slot {key}",
)
def sstore(frame: Frame, key: Word, value: Word) -> None:
    """Write a slot of storage. Clearing one earns a refund."""
    slot = (frame.message.address, key)
    charge_slot_write(frame, slot, value)
    frame.require_writable()
    frame.state.write(frame.state.storage, slot, value)


@opcode(0x5C, gas=100, since="cancun", inline=True, says="transient slot {key} holds {result}")
def tload(frame: Frame, key: Word) -> Word:
    """Read a slot of transient storage."""
    return frame.state.transient.get((frame.message.address, key), 0)


@opcode(
    0x5D,
    gas=100,
    since="cancun",
    fails=IN_STATIC_CALL,
    says="write {value} to transient slot {key}",
)
def tstore(frame: Frame, key: Word, value: Word) -> None:
    """Write a slot of transient storage, which is wiped when the transaction ends."""
    frame.require_writable()
    frame.state.write(frame.state.transient, (frame.message.address, key), value)
