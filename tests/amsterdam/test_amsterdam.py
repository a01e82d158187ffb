"""A sample of the comparison with ethereumjs, and the EIPs' own examples."""

import json
import os
from collections import Counter

import pytest

import pyvm
from pyvm.engine import ENGINES
from pyvm.evm import transaction
from pyvm.evm.environment import Account, Block
from pyvm.evm.forks import FORKS
from pyvm.evm.world import changed
from tests.amsterdam.compare import AS_PUBLISHED, cases_of, compare, started_peer
from tests.amsterdam.programs import generate
from tests.shared_data import shared

AMSTERDAM = FORKS["amsterdam"]
SENDER, OTHER, CONTRACT, DELEGATING, ABSENT = 0xA11CE, 0xB0B, 0xC0DE, 0xDE1, 0xAB5E
SLOT, ACCOUNT = 97_920, 183_600


@pytest.fixture(scope="module")
def peer():
    with started_peer() as ask:
        yield ask


def test_generated_programs_agree_with_the_peer(peer):
    agreements = Counter(compare(peer, generate(seed))[0] for seed in range(120, 210))
    assert agreements[AS_PUBLISHED] > 80


def test_state_tests_agree_with_the_peer(peer):
    folders = sorted(shared("conformance/state-tests/ethereum-tests").rglob("st*/"))
    for folder in folders:
        path = min(folder.rglob("*.json"), key=os.path.getsize)
        compare(peer, next(cases_of(next(iter(json.loads(path.read_bytes()).values())))))
    assert len(folders) > 40


def test_a_slot_that_a_child_empties_gives_its_parent_the_gas_back(peer):
    """No generated program meets this, the last of the peer's departures."""
    code = """CALLDATASIZE PUSH child JUMPI  PUSH 1 PUSH 9 SSTORE
    PUSH0 PUSH0 PUSH 1 PUSH0 ADDRESS GAS DELEGATECALL  GAS PUSH 8 SSTORE STOP
    child: JUMPDEST PUSH0 PUSH 9 SSTORE"""
    test = generate(0)
    to = next(iter(test["pre"]))
    test["pre"][to]["code"] = f"0x{pyvm.assemble(code).hex()}"
    test["transaction"] |= {"to": to, "data": ["0x"], "gasLimit": [hex(10**6)]}
    assert compare(peer, test)[0] == "spill repaid"


def run(code, **options):
    return pyvm.run(code, fork="amsterdam", **options)


@pytest.mark.parametrize(
    ("code", "listed"),
    [  # EIP-8024's
        ("e680", ["DUPN 17"]),
        ("e7db", ["SWAPN 108"]),
        ("e6805b", ["DUPN 17", "JUMPDEST"]),
        ("e75b", [".bytes 0xe7", "JUMPDEST"]),
        ("e6605b", [".bytes 0xe6", "PUSH1 0x5b"]),
        ("e65f", [".bytes 0xe6", "PUSH0"]),
        ("e89d", ["EXCHANGE 2 3"]),
        ("e82f", ["EXCHANGE 1 19"]),
        ("e850", ["EXCHANGE 14 16"]),
        ("e851", ["EXCHANGE 14 15"]),
        ("e852", [".bytes 0xe8", "MSTORE"]),
    ],
)
def test_listing(code, listed):
    assert list(map(str, pyvm.disassemble(code, fork="amsterdam"))) == listed


@pytest.mark.parametrize("fork", ["osaka", "amsterdam"])
def test_every_immediate_is_listed_and_assembled_back(fork):
    codes = [bytes([byte, *rest]) for byte in (0xE6, 0xE7, 0xE8) for rest in [(), *zip(range(256))]]
    for code in codes:
        listed = "\n".join(map(str, pyvm.disassemble(code, fork=fork)))
        assert pyvm.assemble(listed, fork=fork) == code


@pytest.mark.parametrize(
    "text", ["DUPN 16", "SWAPN 236", "DUPN", "DUPN ADD", "EXCHANGE 3 2", "EXCHANGE 2", "DUPN -17"]
)
def test_depths_out_of_range_are_refused(text):
    with pytest.raises(pyvm.InputError, match=r"needs .*, as in (DUPN 17|SWAPN 17|EXCHANGE 1 2)"):
        pyvm.assemble(text, fork="amsterdam")


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("code", "stack"),
    [  # EIP-8024's, bottom first
        ("60016000" + "80" * 15 + "e680", [1, *[0] * 16, 1]),
        ("60016000" + "80" * 15 + "6002e780", [2, *[0] * 16, 1]),
        ("600260008080808080600160008080808080808080e8", [1, *[0] * 6, 2, *[0] * 9]),
        ("600060016002e88e", [1, 0, 2]),
        ("600456e65b", []),
        ("60008080e88e15", [0, 0, 1]),
        ("e75b", None),
        ("e852", None),
        ("6000" + "80" * 15 + "e680", None),
    ],
)
def test_deep_shuffles(engine, code, stack):
    world = {CONTRACT: Account(code=bytes.fromhex(code))}
    tx = transaction.Transaction(SENDER, CONTRACT, 10**5, 0, 0)
    machine = transaction.begin(tx, world, AMSTERDAM, Block(), ENGINES[engine]())
    machine.run()
    assert (machine.frame.stack if machine.outcome.success else None) == stack


@pytest.mark.parametrize(
    ("to", "value", "gas"),
    [  # EIP-2780's
        (SENDER, 1, 12_000),
        (OTHER, 0, 15_000),
        (OTHER, 1, 21_000),
        (DELEGATING, 0, 18_000),
        (DELEGATING, 1, 24_000),
        (ABSENT, 1, 21_000 + ACCOUNT),
        (None, 0, 24_000 + ACCOUNT),
        (None, 1, 24_000 + ACCOUNT),
    ],
)
def test_what_a_transaction_costs(to, value, gas):
    delegation = Account(code=b"\xef\x01\x00" + OTHER.to_bytes(20))
    world = {SENDER: Account(10), OTHER: Account(1), DELEGATING: delegation}
    tx = transaction.Transaction(SENDER, to, 10**6, 0, 0, value=value)
    receipt = transaction.finish(tx, transaction.begin(tx, world, AMSTERDAM, Block()))
    assert receipt.gas_used == gas
    assert len(receipt.logs) == (value and to != SENDER)


def test_a_new_contract_starts_with_no_storage():
    tx = transaction.Transaction(SENDER, None, 10**6, 0, 0, data=pyvm.assemble("PUSH0 SLOAD"))
    address = transaction.begin(tx, {}, AMSTERDAM, Block()).frame.message.address
    world = {address: Account(storage={0: 7})}
    machine = transaction.begin(tx, world, AMSTERDAM, Block())
    assert changed(world, transaction.finish(tx, machine).changes)[address] == Account(nonce=1)
    assert machine.frame.stack == [0]


def test_the_create2_factory_is_there():
    factory = "0x4e59b44847b379578588920cA78FbF26c0B4956C"
    call = f"PUSH 20 PUSH0 PUSH 32 PUSH0 PUSH0 PUSH {factory} GAS CALL RETURNDATASIZE"
    assert run(call).stack == [1, 20]
    assert pyvm.run(call).stack == [1, 0]


def test_state_gas_is_itemised_apart():
    debugger = pyvm.Debugger(
        "PUSH 1 PUSH0 SSTORE  PUSH0 PUSH0 SSTORE  PUSH 1 PUSH0 SSTORE  PUSH0 PUSH0 REVERT",
        fork="amsterdam",
    )
    steps = list(iter(debugger.step, None))
    state_gas = [
        [(gas, why) for gas, why in step.charges if "state" in why] for step in steps[2::3]
    ]
    assert state_gas == [
        [(SLOT, "state gas: new slot")],
        [(-SLOT, "state gas: new slot emptied")],
        [(SLOT, "state gas: new slot")],
        [(-SLOT, "state gas: changes undone")],
    ]
    assert sum(step.gas for step in steps) == debugger.result.gas_used
