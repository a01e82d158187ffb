"""The small programs and the course, in the page's own worker."""

import pytest

from tests.known_programs import PROGRAMS, check_course_test, check_program, course_tests
from tests.py_evm_peer import swap_math_cases


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program["name"])
def test_program(worker, program):
    check_program(program, worker.run)


def test_the_course(worker):
    for test in course_tests():
        check_course_test(test, worker.run)


def test_swap_math_agrees_with_py_evm(worker):
    for draft, output, gas_used in swap_math_cases():
        result = worker.run(draft)["result"]
        assert (result["output"]["hex"], int(result["gasUsed"])) == (output, gas_used)


def test_the_translator_has_all_that_it_imports(worker):
    # Sums 1 to 10,000 through memory, which is hot enough to be translated.
    source = """PUSH 10000
    again: JUMPDEST DUP1 PUSH 0 MLOAD ADD PUSH 0 MSTORE PUSH 1 SWAP1 SUB DUP1 PUSH again JUMPI
    PUSH 32 PUSH 0 RETURN"""
    result = worker.run({"program": {"source": source}})["result"]
    assert int(result["output"]["hex"], 16) == 10_000 * 10_001 // 2
