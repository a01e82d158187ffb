"""Runs calls on py-evm: a draft's one under London's rules, or a scenario's under Prague's."""

import json

from eth._utils.address import generate_contract_address
from eth.constants import BLANK_ROOT_HASH, CREATE_CONTRACT_ADDRESS
from eth.db.atomic import AtomicDB
from eth.vm.execution_context import ExecutionContext
from eth.vm.forks.london.state import LondonState
from eth.vm.forks.prague.state import PragueState
from eth.vm.message import Message

from tests.shared_data import shared


def _bytes(text):
    return bytes.fromhex(text.removeprefix("0x"))


def prepare_py_evm(draft):
    """A function that makes the call, and gives its output as hex and the gas that it used."""
    context = ExecutionContext(bytes(20), 1, 1, 1, bytes(32), 10**9, [], 1, 0)
    state = LondonState(AtomicDB(), context, BLANK_ROOT_HASH)
    for account in draft["accounts"]:
        state.set_code(_bytes(account["address"]), _bytes(account["code"]))
    (call,) = draft["calls"]
    to, caller = _bytes(call["to"]), _bytes(call["caller"])
    state.mark_address_warm(to)
    message = Message(int(call["gas"]), to, caller, 0, _bytes(call["data"]), state.get_code(to))
    transaction = state.get_transaction_context_class()(gas_price=0, origin=caller)

    def run():
        computation = state.computation_class.apply_message(state, message, transaction)
        return f"0x{computation.output.hex()}", computation.get_gas_used()

    return run


def swap_math_cases():
    """Each case of the benchmark file as a draft, with py-evm's output and gas."""
    (test,) = json.loads(shared("benchmarks/swap_math.json").read_bytes()).values()
    sent = test["transaction"]
    program = {"address": sent["to"], "code": test["pre"][sent["to"]]["code"]}
    for data in sent["data"]:
        call = {"to": sent["to"], "caller": sent["sender"], "data": data, "gas": "1000000"}
        draft = {"fork": "london", "program": program, "accounts": [program], "calls": [call]}
        yield draft, *prepare_py_evm(draft)()


def run_on_py_evm(scenario):
    """Each call's output and gas, with warm sets and original values afresh, as a transaction's."""
    block = scenario.block
    moment = (block.coinbase.to_bytes(20), block.timestamp, block.number)
    context = ExecutionContext(*moment, 0, bytes(32), block.gas_limit, [], block.chain_id, 0, 0)
    state = PragueState(AtomicDB(), context, BLANK_ROOT_HASH)
    for call in scenario.calls:
        caller = call.caller.to_bytes(20)
        state.delta_balance(caller, call.value)
        state.lock_changes()
        transaction = state.get_transaction_context_class()(gas_price=0, origin=caller)
        if call.to is None:
            to = generate_contract_address(caller, state.get_nonce(caller))
            state.increment_nonce(caller)
            message = Message(
                call.gas,
                CREATE_CONTRACT_ADDRESS,
                caller,
                call.value,
                b"",
                call.data,
                create_address=to,
            )
            apply = state.computation_class.apply_create_message
        else:
            to = call.to.to_bytes(20)
            message = Message(call.gas, to, caller, call.value, call.data, state.get_code(to))
            apply = state.computation_class.apply_message
        state.mark_address_warm(caller)
        state.mark_address_warm(to)
        computation = apply(state, message, transaction)
        assert computation.is_success
        # py-evm charges EIP-3860's 2 gas a word here. pyvm counts it with the intrinsic gas.
        intrinsic = 2 * ((len(call.data) + 31) // 32) if call.to is None else 0
        yield computation.output, computation.get_gas_used() - intrinsic
