"""What is said beside a word."""

import random

import pytest

from pyvm.debug.readings import best_reading
from tests.local_session import LocalSession

WETH = 0xC02AAA39B223FE8D0A0E5C4F27EAD9083C756CC2
BEACON_ROOTS = 0x000F3DF6D732807EF1319FB7B8BB8522D0BEAC02


@pytest.mark.parametrize(
    ("word", "reading"),
    [
        (7, "hex"),
        (255, "decimal"),
        (15 * 10**17, "decimal"),
        (2**256 - 5, "signed"),
        (WETH, "address"),
        (BEACON_ROOTS, "address"),
        (1 << 159, "hex"),
        (int.from_bytes(b"Ownable: caller is not the owner"), "text"),
        (int.from_bytes(b"Hello".ljust(32, b"\0")), "text"),
        (int.from_bytes(b"USDC".ljust(32, b"\0")), "text"),
        (int.from_bytes(b"Hello, world"), "text"),
        (0x4E487B71 << 224, "hex"),  # printable, but a selector
    ],
)
def test_the_likeliest_reading(word, reading):
    assert best_reading(word) == reading


def test_hashes_and_amounts_are_hardly_ever_taken_for_something_else():
    rng = random.Random(1)
    assert {best_reading(rng.getrandbits(256)) for _ in range(2_000)} == {"hex"}
    amounts = [best_reading(10 + rng.getrandbits(rng.randint(4, 100))) for _ in range(2_000)]
    assert amounts.count("decimal") >= 1_995


def test_a_selector_at_the_start_of_a_word_is_recognised():
    view = LocalSession("PUSH3 0x461bcd PUSH1 0xe5 SHL").move("end")
    assert view["stack"]["rows"][0]["meaning"] == "Error(string)"
    assert view["last"]["sentence"].endswith("0x08c379a0…0000 (Error(string))")


def test_the_selector_of_a_typed_call_and_a_mask_are_named():
    source = "PUSH0 CALLDATALOAD PUSH 224 SHR PUSH 0x" + "ff" * 20
    session = LocalSession(source, calls=[{"form": {"signature": "add(uint256)", "args": ["5"]}}])
    rows = session.move("end")["stack"]["rows"]
    assert [row["meaning"] for row in rows] == ["2^160 − 1", "add(uint256)?"]  # no ABI confirms it
