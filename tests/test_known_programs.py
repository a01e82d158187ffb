import json

import pytest

import pyvm
from tests.known_programs import PROGRAMS, check_course_test, check_program, course_tests
from tests.local_session import LocalSession
from tests.py_evm_peer import swap_math_cases


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program["name"])
def test_program(program):
    check_program(program, LocalSession().run)


def test_the_course():
    tests = course_tests()
    assert len(tests) == 152
    for test in tests:
        check_course_test(test, LocalSession().run)


def test_swap_math_agrees_with_py_evm():
    for draft, output, gas_used in swap_math_cases():
        result = pyvm.run(json.dumps({"version": 1, **draft}))
        assert (f"0x{result.output.hex()}", result.gas_used) == (output, gas_used)
