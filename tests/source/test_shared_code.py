"""The optimiser keeps one of two equal functions, and folds statements into each other."""

import json
from functools import cache

import pytest

import pyvm
from pyvm.debug.analyses.stack_trace import stack_trace
from pyvm.debug.call_stack import StackFrame, stack_frame
from pyvm.debug.inspection import Inspection
from pyvm.execution.runner import Runner
from pyvm.scenario import to_json
from tests.source.builds import Build
from tests.source.failing_calls import calls_of, verdict

BODY = """(uint a) internal {
    for (uint i; i < a; i++) { list.push(i * a); emit Seen(i, list.length); }
    require(a < 3, "big");
    total += a;
}"""
SOURCE = f"""contract Twins {{
uint total;
uint[] list;
event Seen(uint, uint);
function first{BODY}
function second{BODY}
function onlySecond(uint a) external {{
    second(a / 2);
    second(a);
}}
function both(uint a) external {{
    first(a / 2);
    second(a);
    first(1);
}}
function either(uint a) external {{
    if (a == 4)
        first(a);
    else
        second(a);
}}
function take(uint a, uint b) internal {{
    total = b;
    total = b + 1 - a;
}}
function folded(uint a) external {{
    total = a + 1 - a;
    take(3, 0);
}}
function logs(uint a) external {{
    total += a;
    emit Seen(a, 1);
    total += 2;
}}
}}"""
CALLS = ["onlySecond 4", "both 4", "both 8", "either 4", "either 5", "folded 3"]

build_of = cache(lambda mode: Build({"Twins.sol": SOURCE}, mode))


def trace(call, mode, with_symbols=True):
    build = build_of(mode)
    calls = calls_of("Twins." + call.replace(" ", "(uint256) "), build)
    inspection = Inspection(Runner(build.scenario(calls, with_symbols)).prepare(1))
    return [
        stack_frame(one.activation, inspection.sources) for one in stack_trace(inspection).frames
    ]


@pytest.mark.parametrize("with_symbols", [True, False])
@pytest.mark.parametrize("mode", ["optimised", "via-ir-optimised"])
def test_no_wrong_line_is_named_as_certain(mode, with_symbols):
    traces = {call: (trace(call, mode, with_symbols), trace(call, "plain")) for call in CALLS}
    assert {call: pair for call, pair in traces.items() if verdict(*pair) == "wrong"} == {}


@pytest.mark.parametrize("call", ["onlySecond 4", "either 4", "either 5"])
def test_a_function_keeps_its_own_lines_while_it_runs_an_equal_one_s_code(call):
    innermost = trace(call, "via-ir-optimised")[-1]
    assert str(innermost) == str(trace(call, "plain")[-1])


def test_a_long_list_of_candidates_is_cut_short_in_text():
    frame = StackFrame("C", "f", "C.sol", 1)
    frame.candidates = tuple(("C.sol", line) for line in range(2, 9))
    assert frame.place == "C.sol:1, or perhaps C.sol:2, C.sol:3, C.sol:4, C.sol:5, 3 more"


def test_via_ir_a_log_s_line_is_certain_and_the_steps_around_it_are_guesses():
    build = build_of("via-ir-optimised")
    calls = calls_of("Twins.logs(uint256) 1", build)
    debugger, seen = pyvm.Debugger(json.dumps(to_json(build.scenario(calls)))), []
    while not debugger.done:
        innermost, step = debugger.call_stack[-1], debugger.step()
        seen.append((step and step.name, innermost.line, innermost.is_guess))
    at = [name for name, _, _ in seen].index("LOG1")
    assert seen[at][1:] == (1 + SOURCE.partition("emit Seen(a, 1)")[0].count("\n"), False)
    assert seen[at - 1][2]
    assert seen[at + 1][2]
