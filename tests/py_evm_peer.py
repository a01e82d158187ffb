"""Runs a draft's one call on py-evm, under London's rules."""

import json

from eth.constants import BLANK_ROOT_HASH
from eth.db.atomic import AtomicDB
from eth.vm.execution_context import ExecutionContext
from eth.vm.forks.london.state import LondonState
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
