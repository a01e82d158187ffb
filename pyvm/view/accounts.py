"""The rows of the Storage and Balances panels."""

from typing import Literal, TypedDict

from pyvm.debug.inspection import Inspection, Snapshot
from pyvm.evm.machine import Machine
from pyvm.evm.state import Slot
from pyvm.evm.words import Address, address_hex
from pyvm.view.shapes import Amount, Hex, Page, Window, page


class Preimage(TypedDict):
    """The slot is the hash of `data`, plus `offset`."""

    data: Hex
    offset: int


class StorageRow(TypedDict):
    address: Hex
    transient: bool
    slot: Hex
    value: Hex
    original: Hex  # at the start of this call
    warm: bool | None  # none for transient storage and before Berlin
    change: Literal["read", "written"] | None
    previous: Hex | None  # the value that the last step overwrote
    preimage: Preimage | None
    name: str | None  # from a storage layout: "balanceOf[0x…]"


class BalanceRow(TypedDict):
    address: Hex
    balance: Amount
    original: Amount
    label: str | None  # "caller", "program", or an artifact's name


def storage_page(snapshot: Snapshot, window: Window | None) -> Page[StorageRow]:
    """By account, and within one in the order of first use, so that rows do not jump."""
    inspection, machine, last = snapshot.inspection, snapshot.machine, snapshot.last
    state = machine.state
    by_account: dict[Address, dict[tuple[Slot, bool], None]] = {
        machine.frames[0].message.address: {}
    }
    given = [(address, key) for address, account in state.world.items() for key in account.storage]
    for slots, transient in ((given, False), (state.storage, False), (state.transient, True)):
        for slot in slots:
            by_account.setdefault(slot[0], {})[slot, transient] = None
    rows = [row for account in by_account.values() for row in account]
    access = last.access if last else None
    accessed = (access.slot, access.transient) if access else None

    def row(index: int) -> StorageRow:
        slot, transient = rows[index]
        hashed = inspection.profile.preimage(slot[1])
        change: Literal["read", "written"] | None = None
        previous = None
        if access and rows[index] == accessed:
            change = "read" if access.written is None else "written"
            previous = None if access.written is None else hex(access.before)
        has_warmth = machine.env.fork.access_lists and not transient
        return {
            "address": address_hex(slot[0]),
            "transient": transient,
            "slot": hex(slot[1]),
            "value": hex(state.transient[slot] if transient else state.value(slot)),
            "original": hex(0 if transient else state.original_value(slot)),
            "warm": slot in state.storage if has_warmth else None,
            "change": change,
            "previous": previous,
            "preimage": {"data": f"0x{hashed[0].hex()}", "offset": hashed[1]} if hashed else None,
            "name": None if transient else _name(inspection, machine, slot),
        }

    return page(window, len(rows), row, rows.index(accessed) if accessed in rows else None)


def _name(inspection: Inspection, machine: Machine, slot: Slot) -> str | None:
    """A constructor, or code under DELEGATECALL, knows the layout better than the account does."""
    running = [f.message.code for f in reversed(machine.frames) if f.message.address == slot[0]]
    for code in (*running[:1], machine.state.code(slot[0])):
        if names := inspection.slot_names_of(code):
            return names(slot[1])
    return None


def balances_page(snapshot: Snapshot, window: Window | None) -> Page[BalanceRow]:
    inspection, state = snapshot.inspection, snapshot.machine.state
    addresses = list({**state.world, **state.touched, **state.balances})
    known = {inspection.scenario.program.address: "program", inspection.call.caller: "caller"}

    def row(index: int) -> BalanceRow:
        address = addresses[index]
        return {
            "address": address_hex(address),
            "balance": str(state.balance(address)),
            "original": str(state.original(address).balance),
            "label": inspection.label_of(state.code(address)) or known.get(address),
        }

    return page(window, len(addresses), row, None)
