"""Signatures and arguments, as people type them."""

import json
from pathlib import Path

import eth_abi
import pytest
from eth_utils import abi_to_signature, function_signature_to_4byte_selector

from pyvm.contracts.abi import Abi, encode_typed, parse_parameters, parse_signature, renamed
from pyvm.errors import InputError, LimitError

PAIR = Path(__file__).parents[2] / "web/node_modules/@uniswap/v2-core/build/UniswapV2Pair.json"
CALLER = "0xca11000000000000000000000000000000000001"
NAMES = {"caller": int(CALLER, 16)}

ENCODED = [
    ("uint256", "1_000", 1000),
    ("uint256", " 1.5 ether ", 15 * 10**17),
    ("uint256", "1,000,000", 10**6),
    ("uint256", "2**256 - 1", 2**256 - 1),
    ("uint64", "2.5e3", 2500),
    ("int8", "-0x80", -128),
    ("address", "caller", CALLER),
    ("address", '"0xB0B"', f"0x{0xB0B:040x}"),
    ("bool", "True", True),
    ("string", "é, 🪙", "é, 🪙"),
    ("bytes4", '"ab"', b"ab"),
    ("bytes", "0x12AB", b"\x12\xab"),
    ("uint8[]", "1, 2,", [1, 2]),
    ("uint8[][]", "[[1], []]", [[1], []]),
    ("(string,uint16[2])[]", '[("a, )", [1, 2 wei])]', [("a, )", [1, 2])]),
    ("(bool,int16[2])", "", (False, [0, 0])),
    ("string[]", "[Bob's, Al's]", ["Bob's", "Al's"]),
    (
        "string[]",
        """['Bob's', 5" disk, “a, b”, 007, ""]""",
        ["Bob's", '5" disk', "a, b", "007", ""],
    ),
    ("string", " 'a' or 'b' ", " 'a' or 'b' "),
    ("int256", "-2**255", -(2**255)),
    ("int16", "min", -(2**15)),
    ("uint256", "type(uint).max", 2**256 - 1),
    ("uint256", "1000000 [1e6]", 10**6),
    ("address", "address(0)", f"0x{0:040x}"),
    ("bytes", 'hex"12ab"', b"\x12\xab"),
    ("bytes32", "0", b""),
]
REFUSED = [
    ("uint8", "256", "uint8 holds 0 to 255"),
    ("uint256", "-1", "cannot be negative"),
    ("uint256", "1,5 ether", "write 1.5 or 15"),
    ("uint256", "1.000", "the point"),
    ("uint256", "0.5", "whole number"),
    ("uint256", "1f", "not a number"),
    ("address", "0x" + "1" * 39, "this has 39"),
    ("address", "0xca11…0001", "ellipsis"),
    ("address", "Tokn", "neither an address nor"),
    ("bytes32", "0x01", "takes 32 bytes"),
    ("bool", "yes", "true or false"),
    ("uint8[2]", "[1]", "takes 2 items"),
    ("uint16[]", "[1,000]", "a comma separates items"),
    ("uint8[]", "[1, (2]", "astray"),
    ("uint8[]", "[1, x]", "item 2"),
    ("string[]", '["a" "b"]', "not closed"),
    ("uint8", "type(uint16).max", "not a number"),
    ("uint8[999999999]", "", "too large to leave blank"),
    ("string", '"\\ud800"', "half a character"),
]


@pytest.mark.parametrize(("type_", "text", "value"), ENCODED)
def test_arguments_encode_as_eth_abi_encodes_their_values(type_, text, value):
    assert encode_typed(parse_parameters(type_), [text], NAMES) == eth_abi.encode([type_], [value])


@pytest.mark.parametrize(("type_", "text", "message"), REFUSED)
def test_bad_arguments_are_refused(type_, text, message):
    with pytest.raises(InputError, match=message):
        encode_typed(parse_parameters(type_), [text], NAMES)


def test_a_struct_can_be_typed_as_it_is_shown():
    parameters = parse_parameters("(string note, uint8 n)")
    expected = eth_abi.encode(["(string,uint8)"], [("a, b", 5)])
    assert encode_typed(parameters, ['(n: 5, note: "a, b")']) == expected


def test_names_are_replaced_only_where_they_stand_for_addresses():
    (parameter,) = parse_parameters("(address,string)[]")
    assert renamed("[(A, A), (A#2, 'A')]", parameter.type, {"A": "B"}) == "[(B, A), (A#2, 'A')]"


@pytest.mark.parametrize(
    ("text", "signature", "outputs"),
    [
        ("transfer(address, uint)", "transfer(address,uint256)", None),
        ("“balanceOf(address)(uint256)”", "balanceOf(address)", ["uint256"]),
        ("function f(address payable [] memory to) external only(A, 1) {", "f(address[])", []),
        ("function f(\n  bytes calldata b // why\n) view returns (int a);", "f(bytes)", ["int256"]),
        ("f(tuple(uint8 a, (bool)[2])[] x)", "f((uint8,(bool)[2])[])", None),
        ("error(string)", "error(string)", None),
    ],
)
def test_signatures(text, signature, outputs):
    item = parse_signature(text)
    assert (item.kind, item.signature) == ("function", signature)
    assert item.selector == function_signature_to_4byte_selector(signature)
    assert outputs == (None if item.outputs is None else [one.type.text for one in item.outputs])
    assert Abi.from_json([item.to_json()]).items == (item,)


@pytest.mark.parametrize(
    "text",
    ["", "f", "f(", "f(uint7)", "f(IERC20)", "f(address uint256)", "f(uint[x])", "f())", "f(,)"],
)
def test_bad_signatures(text):
    with pytest.raises(InputError):
        parse_signature(text)


@pytest.mark.parametrize("types", ["(" * 5000, "uint8" + "[]" * 33])
def test_nesting_has_a_limit(types):
    with pytest.raises(LimitError, match="32 levels"):
        parse_parameters(types)


def test_a_compiler_s_abi_is_read_and_what_is_unsound_is_left_out():
    entries = json.loads(PAIR.read_text())["abi"]
    unsound = [None, {"name": "f", "inputs": [{"type": "L.Kind"}]}, {"type": []}, {"name": 5}]
    functions = Abi.from_json(entries + unsound).functions
    expected = [abi_to_signature(entry) for entry in entries if entry["type"] == "function"]
    assert [item.signature for item in functions] == expected
