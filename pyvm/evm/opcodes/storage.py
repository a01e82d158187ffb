"""Storage lasts for ever, transient storage for one transaction. Each account has its own."""

from pyvm.evm.frame import Frame
from pyvm.evm.gas import COLD_SLOT, WARM_ACCESS, charge_slot_write
from pyvm.evm.opcodes.record import opcode
from pyvm.evm.words import Word

IN_STATIC_CALL = "It runs inside a STATICCALL."


@opcode(
    0x54,
    gas={"frontier": 50, "tangerine_whistle": 200, "istanbul": 800, "berlin": 0},
    plus="from Berlin, 2,100 for a cold slot or 100 for a warm one",
    inline=True,
    says="slot {key} holds {result}",
)
def sload(frame: Frame, key: Word) -> Word:
    """Read a slot of storage. One that was never written holds zero."""
    slot = (frame.message.address, key)
    value = frame.state.storage.get(slot)
    if value is None:
        if slot in frame.state.listed_slots:
            frame.charge(WARM_ACCESS, "warm slot")
        elif frame.env.fork.access_lists:
            frame.charge(COLD_SLOT, "cold slot")
        frame.state.warm_up(slot)
        return frame.state.storage[slot]
    if frame.env.fork.access_lists:
        frame.charge(WARM_ACCESS, "warm slot")
    return value


@opcode(
    0x55,
    gas=0,
    plus="20,000 to fill an empty slot, or 5,000 to change one (2,900 from Berlin, which adds "
    "2,100 if it is cold). From Istanbul, less if nothing changes or the slot was changed before",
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
