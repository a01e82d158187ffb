"""The failing calls in contracts/, against the real Hardhat and across the compiler's settings."""

import json
import pickle
from collections import Counter
from dataclasses import replace
from functools import cache

import pytest
from click.testing import CliRunner

from pyvm import Result
from pyvm.cli import main
from pyvm.debug.call_stack import StackFrame
from pyvm.execution.runner import Runner
from pyvm.scenario import to_json
from pyvm.scenario.model import Call, Moment
from tests.source.failing_calls import CASES, SOURCES, calls_of, verdict
from tests.tools import NODE_MODULES

# Where Hardhat has no trace, or a wrong one: the functions and the text of their lines.
BETTER_THAN_HARDHAT = {
    # It blames any direct call of a library, though a pure function does run.
    "Linked.third(uint256) 1": [("third", '"no third"')],
    # It has no name for a state variable's initial value.
    "new Initialised": [("constructor", "ratio = divide"), ("divide", "x / zero")],
    # It names no function for an argument that fails the decoder's check.
    "Strict.flag(bool) 2": [("flag", "function flag")],
    # It gives the first line of a modifier of `receive`.
    "Receives.- value=2": [("<receive>", "receive() external"), ("odd", '"even"')],
    # It has no trace when the outermost call runs out of gas.
    "Strict.spin() gas=60000": [("spin", "while (true)")],
    "Strict.stores() gas=2500": [("stores", "count = 5")],
}

CAUSES = {
    "Requires.three(uint256) 2": 'Error("two")',
    "Requires.bare(uint256) 2": "reverted without a reason",
    "Requires.custom(uint256) 1": "TooSmall(given: 1, least: 10)",
    "Panics.sums(uint256) 1": "Panic(0x11): arithmetic overflowed or underflowed",
    "Panics.list(uint256) 4": "an index is out of bounds",
    "Strict.missing()": "Strict has no function with the selector 0xa8b00865, and no fallback",
    "Strict.-": "Strict has no receive or fallback function",
    "Strict.takes(uint256) 1 value=1": "takes is not payable, but was sent 1 wei",
    "Strict.takes(uint256)": "takes was given arguments that do not fit its parameters",
    "Strict.spin() gas=60000": "runs out of gas",
    "new Built 5 value=1": "constructor is not payable",
    "Caller.nobody()": "0x000000000000000000000000000000000000dead, has no code",
    "Caller.nobodyReturns()": "0x000000000000000000000000000000000000dead, has no code",
    "Caller.tooLittle()": "the call returned no data",
    "Caller.overpays()": "its balance is too low",
    "Caller.starves()": "runs out of gas",
    "Caller.viewWrites()": "may not change the state inside a STATICCALL",
    "Caller.afterSuccess()": "reverted without a reason",
    "Proxy.run(uint256) 2": "Refused(who: 0xca11",
}

ALL_MODES = ["plain", "optimised"] + [
    pytest.param(mode, marks=pytest.mark.exhaustive) for mode in ("via-ir", "via-ir-optimised")
]


@pytest.fixture(scope="module")
def result(build_of):
    base = cache(lambda mode, with_symbols: build_of(mode).scenario([Call()], with_symbols))

    @cache
    def run(case, mode="plain", with_symbols=True):
        calls = calls_of(case, build_of(mode))
        scenario = replace(base(mode, with_symbols), calls=tuple(calls), moment=Moment())
        runner = Runner(scenario)
        machine = runner.run()
        return Result.of(runner.prepared[-2], machine)

    return run


def test_unoptimised_code_has_the_traces_of_hardhat(build_of, result):
    if not (NODE_MODULES / "hardhat").exists():
        pytest.skip("this needs Hardhat: run `make tools`")
    build = build_of("plain")
    cases = [case for case in CASES if case not in BETTER_THAN_HARDHAT]
    traces = build.hardhat_traces([calls_of(case, build) for case in cases])
    theirs = {
        case: [
            (one["contract"], one["function"], one["file"], one["line"]) for one in trace["entries"]
        ]
        for case, trace in zip(cases, traces, strict=True)
    }
    for trace in theirs.values():  # it gives a library's internal function to the calling contract
        trace[:] = [("Inlined", *one[1:]) if one[1] == "half" else one for one in trace]
    assert len(cases) > 100
    assert {case: result(case).stack_trace for case in cases} == theirs


@pytest.mark.parametrize("case", BETTER_THAN_HARDHAT)
def test_a_trace_that_hardhat_lacks(result, case):
    trace = result(case).stack_trace
    for frame, (function, text) in zip(trace, BETTER_THAN_HARDHAT[case], strict=True):
        assert frame.function == function
        assert text in SOURCES[frame.file].split("\n")[frame.line - 1]


@pytest.mark.parametrize("mode", ALL_MODES)
def test_each_cause_is_put_into_words(result, mode):
    wrong = {
        case: result(case, mode).cause
        for case, words in CAUSES.items()
        if words not in result(case, mode).cause
    }
    assert wrong == {}


@pytest.mark.parametrize("mode", ALL_MODES[1:])
def test_no_wrong_line_is_named_as_certain(result, mode):
    verdicts = {
        case: verdict(result(case, mode).stack_trace, result(case).stack_trace) for case in CASES
    }
    print(mode, Counter(verdicts.values()))
    assert {
        case: result(case, mode).stack_trace for case in CASES if verdicts[case] == "wrong"
    } == {}
    assert Counter(verdicts.values())["right"] >= 0.85 * len(CASES)


@pytest.mark.parametrize("mode", ALL_MODES)
@pytest.mark.parametrize("function", ["three", "bare"])
def test_requires_that_share_a_revert_are_told_apart(result, mode, function):
    for number in (1, 2, 3):
        (frame,) = result(f"Requires.{function}(uint256) {number}", mode).stack_trace
        assert f"require(x != {number}" in SOURCES[frame.file].split("\n")[frame.line - 1]


@pytest.mark.parametrize("mode", ["plain", "optimised"])
def test_a_link_without_symbols_has_the_same_traces(result, mode):
    traces = {case: result(case, mode, with_symbols=False).stack_trace for case in CASES}
    assert {
        case: trace
        for case, trace in traces.items()
        if verdict([StackFrame(*one) for one in trace], result(case).stack_trace) != "right"
    } == {}
    guesses = [case for case, trace in traces.items() if any(one.is_guess for one in trace)]
    print(mode, "without symbols:", len(guesses), "guesses")
    assert len(guesses) <= (0 if mode == "plain" else 0.1 * len(CASES))


def test_a_result_can_still_be_pickled(result):
    failed = result("Nested.outer(uint256) 1", with_symbols=False)
    assert pickle.loads(pickle.dumps(failed)).stack_trace[-1].function == "inner"


def test_the_command_line_prints_the_trace(build_of, tmp_path):
    build, path = build_of("plain"), tmp_path / "scenario.json"
    path.write_text(json.dumps(to_json(build.scenario(calls_of("Caller.calls(uint256) 1", build)))))
    printed = CliRunner().invoke(main, ["run", str(path)]).output
    assert 'Trace     Error("callee")\n            at Callee.run (Calls.sol:82)\n' in printed
    answer = json.loads(CliRunner().invoke(main, ["run", str(path), "--json"]).stdout)
    assert [one["function"] for one in answer["stack_trace"]] == ["calls", "forward", "run"]
    assert answer["stack_trace"][-1] == {
        "contract": "Callee",
        "function": "run",
        "file": "Calls.sol",
        "line": 82,
    }
