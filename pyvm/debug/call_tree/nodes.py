"""What the call tree keeps of each thing that happened. Nothing here is decoded yet."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pyvm.contracts.source.tracker import Activation
from pyvm.contracts.source.values import Value
from pyvm.debug.timeline.calls import CallRecord
from pyvm.evm.state import Log
from pyvm.evm.words import Address, Word


class Emitted(NamedTuple):
    log: Log  # with at most the first few thousand bytes of its data
    code: bytes  # that emitted it


class Transfer(NamedTuple):
    sender: Address
    recipient: Address
    amount: int
    token_id: int | None = None
    token: Address | None = None  # none for ether
    opcode: str | None = None  # of one that has no call or event of its own


class Write(NamedTuple):
    opcode: str
    address: Address
    code: bytes  # that wrote it, whose layout names the slot
    slot: Word
    before: Word
    after: Word


class BalanceChange(NamedTuple):
    """Over a whole call of the scenario, with its fees."""

    address: Address
    before: int
    after: int


Fact = CallRecord | Activation | Emitted | Transfer | Write | BalanceChange


class Failure(NamedTuple):
    step: int  # at which it began, maybe in a call further in
    began_here: bool
    cause: str | None = None  # where the source tells more than the revert's data


@dataclass(slots=True, eq=False)
class Node:
    fact: Fact
    call: int  # of the scenario
    depth: int
    step: int
    size: int = 0  # the nodes beneath it, which follow it in the tree's list
    end: int | None = None  # of a call or a function, once it has ended
    gas: int | None = None  # with that of what it calls
    failure: Failure | None = None
    arguments: Sequence[Value] = ()  # of a function
    caller: Activation | None = None  # of a function, at the statement that calls it
    is_undone: bool = False  # a call around it has failed
