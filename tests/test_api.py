"""The public Python interface. What is tested here has to keep working in every release."""

import inspect

import pytest

import pyvm
from pyvm import limits

# Calls itself with one byte of calldata. The inner frame writes slot 7, and then reverts.
CALLS_ITSELF = """
CALLDATASIZE PUSH inner JUMPI
PUSH 0 PUSH 0 PUSH 1 PUSH 0 PUSH 0 ADDRESS GAS CALL
PUSH 5 STOP
inner: JUMPDEST PUSH 9 PUSH 7 SSTORE PUSH 0 PUSH 0 REVERT
"""
BEFORE_CALL, AFTER_CALL = 10, 21


def test_the_public_names():
    assert set(pyvm.__all__) == {
        *("run", "Debugger", "assemble", "disassemble"),
        *("Result", "Step", "Instruction", "InputError"),
        *("replay", "Chain", "Reverted"),
    }
    for entry in (pyvm.run, pyvm.Debugger):
        assert list(inspect.signature(entry).parameters) == [
            "code",
            "calldata",
            "value",
            "gas",
            "fork",
        ]


@pytest.mark.parametrize("code", ["6003600201", b"\x60\x03\x60\x02\x01", "PUSH1 3 PUSH1 2 ADD"])
def test_three_plus_two(code):
    result = pyvm.run(code)
    assert (result.success, result.error, result.stack) == (True, None, [5])
    assert (result.gas_used, result.intrinsic_gas, result.steps) == (9, 21_000, 3)


def test_a_result_holds_memory_storage_logs_and_output():
    result = pyvm.run(
        "CALLVALUE PUSH 1 SSTORE PUSH 0 CALLDATALOAD PUSH 0 MSTORE "
        "PUSH 7 PUSH 1 PUSH 0 LOG1 PUSH 2 PUSH 0 RETURN",
        calldata=b"\xab\xcd",
        value=3,
    )
    assert (result.output, result.storage) == (b"\xab\xcd", {1: 3})
    assert result.memory == b"\xab\xcd" + bytes(30)
    assert [(log.topics, log.data) for log in result.logs] == [((7,), b"\xab")]


def test_a_failure_is_a_result_that_keeps_the_stack_and_undoes_the_state():
    result = pyvm.run("PUSH 1 PUSH 1 SSTORE PUSH 4 ADD", gas=50_000)
    assert result.error == "ADD needs 2 stack items, found 1, at pc 7"
    assert (result.success, result.stack, result.storage) == (False, [4], {})
    assert (result.gas_used, result.steps) == (50_000, 5)


def test_an_opcode_from_a_later_fork_says_when_it_arrives():
    assert "PUSH0 arrives in Shanghai" in pyvm.run("5f", fork="Merge").error


@pytest.mark.parametrize("arguments", [{"gas": -1}, {"fork": "nope"}, {"calldata": "0x1"}])
def test_bad_input_raises(arguments):
    with pytest.raises(pyvm.InputError):
        pyvm.run("00", **arguments)


def test_a_limit_is_no_evm_result():
    with pytest.raises(pyvm.InputError, match="256 MiB"):
        pyvm.run("6001637fffffff52", gas=2**48)
    debugger = pyvm.Debugger("6001637fffffff52", gas=2**48)
    with pytest.raises(pyvm.InputError, match="256 MiB"):
        debugger.run()
    assert (debugger.position, debugger.done, debugger.gas) == (2, False, 2**48 - 6)
    with pytest.raises(pyvm.InputError, match="256 MiB"):
        debugger.step()


def test_memory_is_limited_over_all_frames(monkeypatch):
    monkeypatch.setattr(limits, "MEMORY_BYTES", 10_000)
    recurses = "PUSH 4000 MLOAD PUSH 0 DUP1 DUP1 DUP1 DUP1 ADDRESS GAS CALL"
    with pytest.raises(pyvm.InputError, match="EVM memory"):
        pyvm.run(recurses)


@pytest.mark.parametrize(
    ("limit", "body"), [("STATE_CHANGES", "GAS GAS TSTORE"), ("KEPT_BYTES", "PUSH 64 PUSH 0 LOG0")]
)
def test_the_state_cannot_grow_without_bound(monkeypatch, limit, body):
    monkeypatch.setattr(limits, limit, 5_000)
    with pytest.raises(pyvm.InputError, match="limit"):
        pyvm.run(f"JUMPDEST {body} PUSH 0 JUMP", gas=2**48)


def test_stepping_forwards_and_backwards():
    debugger = pyvm.Debugger("6003600201")
    seen = []
    while not debugger.done:
        seen.append((debugger.pc, debugger.step().name, debugger.stack))
    assert seen == [(0, "PUSH1", [3]), (2, "PUSH1", [3, 2]), (4, "ADD", [5])]
    assert debugger.step() is None
    debugger.back()
    assert (debugger.position, debugger.stack, debugger.gas) == (2, [3, 2], 29_999_994)
    debugger.seek(1_000_000)
    assert (debugger.position, debugger.result.gas_used) == (3, 9)
    debugger.seek(0)
    debugger.back()
    assert (debugger.position, debugger.result) == (0, None)


def test_a_step_says_what_it_did():
    debugger = pyvm.Debugger("PUSH 3 PUSH 2 SUB PUSH 1 SSTORE PUSH 1 SLOAD PUSH 64 MSTORE")
    _, _, sub, _, sstore, _, sload, _, mstore = iter(debugger.step, None)
    assert sub.sentence == "SUB: 2 − 3 wraps to 0xff…ff"
    assert (sub.popped, sub.pushed, sub.gas) == ([2, 3], [2**256 - 1], 3)
    assert sstore.charges == [(2_100, "cold slot"), (20_000, "first write")]
    assert sstore.storage_written == sload.storage_read == {1: 2**256 - 1}
    assert (mstore.memory_written, mstore.gas) == (range(64, 96), 12)


def test_back_restores_a_write_that_a_revert_undid():
    debugger = pyvm.Debugger(CALLS_ITSELF)
    debugger.seek(AFTER_CALL)
    assert (debugger.depth, debugger.stack, debugger.storage) == (0, [0], {})
    debugger.back()
    assert (debugger.depth, debugger.storage) == (1, {7: 9})


def test_step_over_and_out():
    debugger = pyvm.Debugger(CALLS_ITSELF)
    debugger.step_over()
    assert debugger.position == 1
    debugger.seek(BEFORE_CALL)
    debugger.step_over()
    assert debugger.position == AFTER_CALL
    debugger.seek(BEFORE_CALL + 2)
    debugger.step_out()
    assert debugger.position == AFTER_CALL
    debugger.step_out()
    assert debugger.done


def test_run_stops_at_each_pass_of_a_breakpoint():
    debugger = pyvm.Debugger("PUSH1 100 JUMPDEST PUSH1 1 SWAP1 SUB DUP1 PUSH1 2 JUMPI")
    debugger.breakpoints.add(7)
    counts = []
    while debugger.run() is None:
        counts += debugger.stack
    assert counts == list(range(99, -1, -1))
