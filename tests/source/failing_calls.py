"""Reads the failing calls that are listed in the comments of contracts/*.sol.

//> Token.transfer(uint256) 5 value=1 gas=60000    a call to a new Token
//> Token.-                                        the same with no calldata
//> new Token 5                                    a deployment
"""

import re
from pathlib import Path

from pyvm.evm.messages import create_address
from pyvm.scenario.model import CALLER_ADDRESS, Call
from tests.solidity import calldata

SOURCES = {
    path.name: path.read_text(encoding="utf-8")
    for path in sorted(Path(__file__).with_name("contracts").glob("*.sol"))
}
CASES = [case for text in SOURCES.values() for case in re.findall("^//> (.*)", text, re.MULTILINE)]


def calls_of(case, build):
    target, *rest = case.removeprefix("new ").split()
    words = [int(word, 0) for word in rest if "=" not in word]
    details = {name: int(value) for name, value in re.findall(r"(\w+)=(\d+)", case)}
    calls = [build.deployment(library) for library in build.libraries]
    if case.startswith("new "):
        return [*calls, build.deployment(target, *words, **details)]
    name, signature = target.split(".")
    data = b"" if signature == "-" else bytes.fromhex(calldata(signature, *words))
    address = create_address(CALLER_ADDRESS, len(calls))
    return [*calls, build.deployment(name), Call(address, data, **details)]


def verdict(trace, truth):
    """Judge a stack trace by that of the unoptimised build: right, in doubt, a guess or wrong."""
    lines = {frame[2:] for frame in truth}
    known = [frame for frame in trace if not frame.is_guess]
    if not lines >= {frame[2:] for frame in known if not frame.candidates}:
        return "wrong"
    if not trace[-1].is_guess and truth[-1][2:] not in (trace[-1][2:], *trace[-1].candidates):
        return "wrong"
    if len(known) < len(trace):
        return "a guess"
    if any(frame.candidates for frame in trace):
        return "in doubt"
    # With no jump or range of its own, a function that is at its head may be left out.
    calls = iter(truth)
    return "right" if trace[-1] == truth[-1] and all(one in calls for one in trace) else "wrong"
