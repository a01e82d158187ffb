"""The world is only looked up, may lack things, and takes a transaction's changes cheaply."""

import gc
import random
import weakref
from collections.abc import Mapping

import pytest

from pyvm import assemble
from pyvm.engine import ENGINES
from pyvm.errors import Missing
from pyvm.evm import transaction
from pyvm.evm.environment import Account, Block
from pyvm.evm.forks import FORKS
from pyvm.evm.world import changed

SENDER, PROGRAM, OTHER = 0xA11CE, 0xC0DE, 0xB0B


class Node(Mapping):
    """Cannot be listed, and lacks one key."""

    def __init__(self, known, lacked=None, missing=None):
        self.known, self.lacked, self.missing = known, lacked, missing

    def __getitem__(self, key):
        if key == self.lacked:
            raise self.missing
        return self.known[key]

    def __iter__(self):
        raise AssertionError("listed")

    __len__ = __iter__


def test_transactions_follow_each_other_on_a_world_that_cannot_be_listed():
    counter = assemble("PUSH0 SLOAD PUSH 1 ADD PUSH0 SSTORE")
    world = Node({PROGRAM: Account(code=counter, storage=Node({0: 5, 1: 7}))})
    for nonce in range(3):
        tx = transaction.Transaction(SENDER, PROGRAM, 10**6, 0, 0, nonce=nonce)
        receipt = transaction.finish(tx, transaction.begin(tx, world, FORKS["osaka"], Block()))
        assert receipt.changes[PROGRAM].storage == {0: 6 + nonce}
        world = changed(world, receipt.changes)
    assert [world[PROGRAM].storage.get(key) for key in range(3)] == [8, 7, None]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "read",
    [
        "PUSH 9 SLOAD",
        "PUSH0 PUSH 9 SSTORE",
        "PUSH 9 BLOCKHASH",
        *(f"PUSH {OTHER} {name}" for name in ("BALANCE", "EXTCODEHASH", "SELFDESTRUCT")),
        f"PUSH0 PUSH0 PUSH0 PUSH0 PUSH {OTHER} GAS STATICCALL",
    ],
)
def test_what_is_missing_stops_the_run_on_the_step_that_needs_it(engine, read):
    loop = "PUSH 40 again: JUMPDEST PUSH 1 SWAP1 SUB DUP1 PUSH again JUMPI"
    lacks = Missing(OTHER), Missing(PROGRAM, 9), Missing(block_number=9)
    program = Account(1, 0, assemble(f"{loop} {read} PUSH0 POP"), Node({}, 9, lacks[1]))
    world = Node({PROGRAM: program}, OTHER, lacks[0])
    block = Block(number=10, hashes=Node({}, 9, lacks[2]))
    # The second leaves too little gas to pay for the cold access twice.
    for gas in (10**6, 21_000 + 1_043 + 2_620 + 5_000 * ("DESTRUCT" in read)):
        tx = transaction.Transaction(SENDER, PROGRAM, gas, 0, 0)
        machine = transaction.begin(tx, world, FORKS["osaka"], block, ENGINES[engine]())
        with pytest.raises(Missing):
            machine.run()
        words = [word for word in read.split() if not word.isdigit()]
        assert machine.position == 1 + 40 * 7 + len(words) - 1
        assert machine.code.name_at(machine.frame.pc) == words[-1]


@pytest.mark.parametrize("seed", range(20))
def test_every_world_stays_as_it_was_whatever_is_made_from_it(seed):
    rng = random.Random(seed)
    first = {1: Account(5, storage={0: 1, 1: 2})}
    worlds = [(first, dict(first))]
    for _ in range(60):
        world, expected = rng.choice(worlds)
        expected, changes = dict(expected), {}
        for address in rng.sample(range(4), 2):
            if rng.random() < 0.2:
                changes[address] = None
                expected.pop(address, None)
                continue
            written = {rng.randrange(3): rng.randrange(3)}
            changes[address] = Account(rng.randrange(99), storage=written)
            slots = {**expected.get(address, Account()).storage, **written}
            slots = {key: value for key, value in slots.items() if value}
            expected[address] = Account(changes[address].balance, storage=slots)
        worlds.append((changed(world, changes), expected))
        taken = [(dict(world), expected) for world, expected in rng.choices(worlds, k=3)]
        assert all(accounts == expected for accounts, expected in taken)


def test_a_world_that_nobody_holds_is_freed():
    world = changed({}, {1: Account(1)})
    old = weakref.ref(world)
    for balance in range(5):
        world = changed(world, {1: Account(balance)})
    gc.collect()
    assert old() is None
    assert world[1].balance == 4
