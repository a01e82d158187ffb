"""Turns a scenario into a starting world, and its calls into machines."""

from dataclasses import replace

from pyvm.engine import FastEngine
from pyvm.evm.environment import Account, Environment, World
from pyvm.evm.interpreter import Interpreter
from pyvm.evm.machine import Machine, Observer
from pyvm.evm.state import State
from pyvm.evm.transaction import Transaction, first_message, intrinsic_gas
from pyvm.evm.world import changed
from pyvm.formats.scenario.model import CALLER_BALANCE, Call, Scenario


def starting_world(scenario: Scenario) -> World:
    world = {call.caller: Account(CALLER_BALANCE) for call in scenario.calls}
    world.update(scenario.accounts)
    program = scenario.program
    if program.code:
        world[program.address] = replace(world.get(program.address, Account()), code=program.code)
    return world


def start(
    scenario: Scenario,
    call: Call,
    world: World,
    engine: Interpreter | None = None,
    observer: Observer | None = None,
) -> Machine:
    """One message, with no transaction around it: nothing is paid, and no gas cap applies."""
    state = State(world)
    env = Environment(scenario.fork, scenario.block, call.origin, call.gas_price)
    message = first_message(state, env, call.caller, call.to, call.data, call.value, call.gas)
    return Machine(state, env, message, engine or FastEngine(), observer)


def world_after(machine: Machine) -> World:
    machine.run()
    return changed(machine.state.world, machine.state.changes(machine.env.fork))


def world_before(scenario: Scenario, index: int, engine: Interpreter | None = None) -> World:
    world, engine = starting_world(scenario), engine or FastEngine()
    for call in scenario.calls[:index]:
        world = world_after(start(scenario, call, world, engine))
    return world


def intrinsic_gas_of(scenario: Scenario, call: Call) -> int:
    """What a plain transaction would pay on top, to send this call."""
    return intrinsic_gas(Transaction(call.caller, call.to, 0, 0, 0, data=call.data), scenario.fork)
