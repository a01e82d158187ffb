"""In random programs, optimised code is held to the lines of the unoptimised build."""

import os
import random
from collections import Counter
from dataclasses import replace
from functools import lru_cache

import pytest

from pyvm.debug.analyses.stack_trace import stack_trace
from pyvm.debug.call_stack import stack_frame
from pyvm.debug.inspection import Inspection
from pyvm.debug.timeline import finish
from pyvm.evm.machine import FOREVER
from pyvm.evm.messages import create_address
from pyvm.execution.runner import Runner
from pyvm.scenario.model import CALLER_ADDRESS, Call
from tests.solidity import calldata
from tests.source.builds import Build
from tests.source.failing_calls import verdict
from tests.source.failing_programs import WideWriter, Writer

FUNCTIONS = 5
WIDE = 1_000  # the first seed of the programs with more kinds of statement
FIRST = int(os.environ.get("PYVM_FIRST_PROGRAM", "0"))
COUNT = int(os.environ.get("PYVM_PROGRAMS", "4"))
SEEDS = [first + index for first in (FIRST, WIDE + FIRST) for index in range(COUNT)]
MISLEADING = [10, 11, 14, 21, 100, 104, 121, 205, 212, 218, 219, 406, 463, 485, 517, 622]
MISLEADING += [1002, 1004, 1012, 1027, 1069, 1602, 1637]
# Each build, and whether it has its syntax trees.
BUILDS = [("plain", False), ("optimised", False)]
BUILDS += [(mode, True) for mode in ("optimised", "via-ir", "via-ir-optimised")]


@lru_cache(3)
def build_of(seed, mode):
    writer = WideWriter(seed) if seed >= WIDE else Writer(seed)
    return Build({"F.sol": writer.source(FUNCTIONS)}, mode)


def runs(seed, mode, with_symbols=True):
    """Gives each call's trace, or None if it succeeds, and the lines that its steps may be on."""
    build = build_of(seed, mode)
    scenario = build.scenario([build.deployment("Failing"), Call()], with_symbols)
    deployed, choose, inspection = Runner(scenario).prepare(1), random.Random(seed), None
    for function in list(range(FUNCTIONS)) * 16:
        data = calldata(f"f{function}(uint256,uint256)", choose.randrange(8), choose.randrange(8))
        call = Call(create_address(CALLER_ADDRESS, 0), bytes.fromhex(data))
        prepared = replace(deployed, scenario=replace(scenario, calls=(scenario.calls[0], call)))
        inspection, trace = Inspection(prepared, like=inspection), None
        if not inspection.timeline.seek(10**6).outcome.success:
            frames = stack_trace(inspection).frames
            trace = [stack_frame(one.activation, inspection.sources) for one in frames]
        finish(inspection.recorder.work(FOREVER))
        calls = (one for at in inspection.recorder.history.after(-1) for one in at.visit.calls)
        known = (one for one in calls if one.is_in_statement and not one.is_guess)
        places = ((one.site, *one.candidates) for one in known)
        yield trace, {frozenset(place.line for place in some) for some in places}


def not_run(seed, steps, ran):
    """Via IR, a step may be on a block of assembly, where others are on the first line in it."""
    text, lines = build_of(seed, "plain").sources["F.sol"].split("\n"), frozenset().union(*ran)
    lines |= {line - 1 for line in lines if text[line - 2] == "assembly {"}
    return [some for some in steps if some.isdisjoint(lines)]


def check(seed, builds):
    truths = list(runs(seed, "plain"))
    for build in builds:
        wrong, counts = [], Counter()
        for (trace, steps), (truth, ran) in zip(runs(seed, *build), truths, strict=True):
            if truth:
                counts[judged := verdict(trace, truth)] += 1
                wrong += [(trace, truth)] * (judged == "wrong")
            wrong += not_run(seed, steps, ran)
        print(seed, build, counts)
        assert counts.total() > 10
        assert wrong == []


@pytest.mark.exhaustive
@pytest.mark.parametrize("seed", SEEDS)
def test_no_wrong_line_is_named_as_certain(seed):
    check(seed, BUILDS)


@pytest.mark.exhaustive
@pytest.mark.parametrize("seed", MISLEADING)
def test_programs_that_have_misled_the_rules(seed):
    check(seed, [("optimised", False), ("optimised", True), ("via-ir-optimised", True)])
