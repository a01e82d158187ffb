"""Finds the code that does an account's work, behind delegations and proxies."""

import re
from dataclasses import replace

from pyvm.chain.freezing import account_key, freeze
from pyvm.chain.node.jobs import Job
from pyvm.chain.state import StateSource
from pyvm.evm.environment import Account
from pyvm.evm.state import DELEGATION_PREFIX
from pyvm.evm.words import ADDRESS_MASK, Address
from pyvm.formats.scenario.model import Call, Scenario
from pyvm.formats.scenario.partial import StateKey

# EIP-1967
_IMPLEMENTATION_SLOT = 0x360894A13BA1A3210667C828492DB98DCA3E2076CC3735A920A3CA505D382BBC
_BEACON_SLOT = 0xA3F0AD74E5423AEBFD80D3EF4346578335A9A72AEAEE59FF6CB3582B35133D50
_ASK_BEACON = bytes.fromhex("5c60da1b")  # implementation()
_BEACON_GAS = 200_000
# EIP-1167, whose address may have fewer than 20 bytes, and its shorter form with PUSH0 (ERC-7511).
_CLONE = re.compile(r"(?:363d3d373d3d3d363d|365f5f375f5f365f)(?:6.|7[0-3])((?:..){1,20})5af43d")
_MOST_HOPS = 5
_PROGRESS = "Reading the account"


def code_addresses(scenario: Scenario, address: Address, state: StateSource) -> Job[list[Address]]:
    """From the account itself, through each that it hands its calls on to. All have code."""
    slots = [StateKey("slot", address, slot) for slot in (_IMPLEMENTATION_SLOT, _BEACON_SLOT)]
    yield from state.fetch([account_key(address), *slots], _PROGRESS)
    implementation, beacon = (state.known[slot] for slot in slots)
    assert isinstance(implementation, int)
    assert isinstance(beacon, int)
    if beacon and not implementation:
        implementation = yield from _ask_beacon(scenario, beacon & ADDRESS_MASK, state)
    found: list[Address] = []
    while address not in found and len(found) < _MOST_HOPS:
        yield from state.fetch([account_key(address)], _PROGRESS)
        account = state.known[account_key(address)]
        if not isinstance(account, Account) or not account.code:
            break
        found.append(address)
        address = _named_in(account.code) or implementation & ADDRESS_MASK or address
    return found


def _named_in(code: bytes) -> Address | None:
    if len(code) == 23 and code.startswith(DELEGATION_PREFIX):
        return int.from_bytes(code[3:])
    clone = _CLONE.match(code[:45].hex())
    return int(clone[1], 16) if clone else None


def _ask_beacon(scenario: Scenario, beacon: Address, state: StateSource) -> Job[Address]:
    call = Call(beacon, _ASK_BEACON, gas=_BEACON_GAS)
    _, run = yield from freeze(replace(scenario, calls=(call,)), state)
    outcome = run.machine and run.machine.outcome
    return int.from_bytes(outcome.output[:32]) if outcome and outcome.success else 0
