"""An ABI on its own, in the forms that people have it."""

import json

import pytest
from eth_utils import abi_to_signature

from pyvm.contracts.abi import Abi
from pyvm.contracts.abi.reading import read_abi
from pyvm.errors import InputError
from tests.outline.contracts import PAIR, PAIR_HEX
from tests.reading.support import pyvm
from tests.solidity import run_solc

ENTRIES = PAIR["abi"]
TEXT = json.dumps(ENTRIES)
INTERFACE = """
// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;
type Price is uint128;
interface IERC20 {}
interface Market {
    enum Side { Buy, Sell }
    struct Leg { IERC20 token; uint amount; }
    /** @dev function ignored(uint256); */
    struct Order {
        Leg[2] legs;  // in; out
        Side side;
        Price limit;
    }
    event Filled(address indexed who, Order order) anonymous;
    error TooLate(uint64 at);
    function fill(
        Market.Order[] calldata orders,
        address payable to
    ) external payable returns (uint256 filled, bytes memory);
    function open() external view returns (bool);
    function cancel(bytes32) external;
    receive() external payable;
}
"""


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        "\ufeff```json\r\n" + json.dumps(ENTRIES, indent=2).replace("\n", "\r\n") + "\r\n```",
        json.dumps({"abi": ENTRIES}),
        json.dumps({"status": "1", "message": "OK", "result": TEXT}),
        json.dumps(TEXT),
        f"export const abi = {TEXT} as const;",
        "const abi = " + TEXT.replace('{"', "{").replace(', "', ", ").replace('":', ":"),
    ],
)
def test_json_however_it_is_wrapped(text):
    assert read_abi(text).items == Abi.from_json(ENTRIES).items


@pytest.mark.parametrize(
    "text",
    [
        "function transfer(address to, uint amount) returns (bool)\nevent Paid(uint indexed n)",
        '["function transfer(address,uint256)", "event Paid(uint256)"]',
        "const abi = parseAbi([\n'function transfer(address,uint256)',\n  'event Paid(uint)',\n])",
        "transfer(address,uint256)(bool)\nevent Paid(uint256)",
    ],
)
def test_lines(text):
    assert [(item.kind, item.signature) for item in read_abi(text)] == [
        ("function", "transfer(address,uint256)"),
        ("event", "Paid(uint256)"),
    ]


def test_an_interface_gives_the_abi_that_solc_gives():
    (output,) = run_solc([(INTERFACE, {"outputSelection": {"*": {"*": ["abi"]}}})])
    entries = output["contracts"]["main.sol"]["Market"]["abi"]
    ours = {item for item in read_abi(INTERFACE) if item.name}
    assert ours == {item for item in Abi.from_json(entries) if item.name}
    assert {item.signature for item in ours} == {
        abi_to_signature(e) for e in entries if "name" in e
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("interface A {\n function f(Order o) external;\n}", "Order is not a type.*line 2"),
        ("function f(A a);\nstruct A { A[] inner; }", "nested past the limit"),
        ('[{"type": "function", "name": "f", "inputs": [{"type": "uint7"}]}]', "entry 1: uint7"),
        (TEXT[:200], "cut short"),
        ('{"status":"0","result":"Contract source code not verified"}', "not verified"),
        ("6001", "no function, event or error"),
    ],
)
def test_what_cannot_be_read_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_abi(text)


def test_the_command_line_takes_one_for_plain_hex(tmp_path):
    (abi := tmp_path / "pair.txt").write_text("function decimals() view returns (uint8 places)")
    ran = pyvm("run", "-b", PAIR_HEX, "--abi", abi, "--sig", "decimals", "--json")
    assert json.loads(ran.stdout)["returned"] == "18"
    assert "--abi: there is no function" in pyvm("run", "-b", "00", "--abi", "-", stdin="00").stderr
