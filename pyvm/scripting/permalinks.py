"""One call of a `Chain`, as a scenario that stands alone."""

from dataclasses import replace

from pyvm.chain.freezing import with_values
from pyvm.chain.reads import WatchedWorld
from pyvm.contracts.file_numbers import files_mentioned
from pyvm.debug.places import Places
from pyvm.engine import FastEngine
from pyvm.evm.environment import Account, World
from pyvm.evm.frame import Frame
from pyvm.evm.machine import Machine
from pyvm.evm.words import Address
from pyvm.formats.scenario.model import Scenario
from pyvm.formats.scenario.transactions import ChainState
from pyvm.formats.scenario.world import changes_of, start_in

# An account with no more slots than this is taken whole, so that the call can be edited.
_FEW_SLOTS = 64


class _CodesRun:
    def __init__(self) -> None:
        self.codes: set[bytes] = set()

    def entered(self, machine: Machine, frame: Frame) -> None:
        self.codes.add(frame.message.code)

    def left(self, machine: Machine, frame: Frame) -> None:
        pass


def standing_alone(scenario: Scenario, world: World, forked: ChainState | None) -> Scenario:
    """Runs its one call again, and keeps just the state, contracts and files that it uses."""
    (call,) = scenario.calls
    watched, run = WatchedWorld(world, scenario.block.hashes), _CodesRun()
    block = replace(scenario.block, hashes=watched.hashes)
    machine = start_in(block, scenario, call, watched, FastEngine(), run)
    changes_of(machine)
    alone = with_values(replace(scenario, block=replace(block, hashes={})), watched.reads)
    accounts = alone.accounts if forked else _local_accounts(alone, world, call.caller)

    places = Places(scenario)
    used = {id(places.artifact_of(code)) for code in (*run.codes, *machine.state.codes.values())}
    artifacts = tuple(one for one in scenario.artifacts if id(one) in used)
    numbers = files_mentioned(artifacts)
    files = tuple(file for file in scenario.sources if file.id in numbers)
    return replace(alone, accounts=accounts, artifacts=artifacts, sources=files, chain=forked)


def _local_accounts(scenario: Scenario, world: World, caller: Address) -> dict[Address, Account]:
    """What is not listed is empty, but for a caller, who would be given ether."""
    accounts = {caller: Account()}
    for address, account in scenario.accounts.items():
        if whole := world.get(address):
            slots = whole.storage if len(whole.storage) <= _FEW_SLOTS else account.storage
            accounts[address] = replace(account, storage={k: v for k, v in slots.items() if v})
    return accounts
