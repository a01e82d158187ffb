"""Small programs with known results, as drafts, so that CPython and the page check the same."""

import json
from pathlib import Path

from tests.shared_data import shared

PROGRAMS = json.loads((Path(__file__).parent / "data" / "programs.json").read_bytes())

# What each `reason` has to come out as.
WORDING = {
    "stack underflow": "stack items, found",
    "stack overflow": "overflows the stack",
    "out of gas": "out of gas",
    "invalid jump": "invalid jump",
    "invalid opcode": "invalid opcode",
}

COURSE_GAS = 1_000_000
_NO_GAS = "the course lets a call run with no gas; really it fails, and gives no output"

# Nine of the course's tests assume a simpler machine. Stacks are top first.
REAL_RESULTS = {
    "GAS": ({"stack": [hex(COURSE_GAS - 2)]}, "the course has endless gas"),
    "CALL": ({"stack": ["0x0", "0x0"]}, _NO_GAS),
    "CALL (returns address)": ({"stack": ["0x0", "0x0"]}, _NO_GAS),
    "CALL (reverts)": ({"stack": ["0x0", "0x0"]}, _NO_GAS),
    "RETURNDATASIZE": ({"stack": ["0x0"]}, _NO_GAS),
    "RETURNDATACOPY": ({"success": False, "stack": ["0xff", "0x0", "0x1"]}, _NO_GAS),
    "STATICCALL": ({"stack": ["0x0", "0x0"]}, _NO_GAS),
    "CREATE (empty)": ({"stack": ["0x0"]}, "an account with no balance cannot send 9 wei"),
    "SELFDESTRUCT": ({"stack": ["0x16", "0x7"]}, "the 22 bytes of code stay (EIP-6780)"),
}

_ADDRESS_FIELDS = {"to": "to", "from": "caller", "origin": "origin"}
_BLOCK_FIELDS = {
    "basefee": "baseFee",
    "difficulty": "prevRandao",
    "gaslimit": "gasLimit",
    "chainid": "chainId",
}
WINDOWS = {name: {"start": 0, "count": 1024} for name in ("stack", "logs")}


def check_program(program, run):
    """`run` takes a draft and windows, and gives the last view."""
    draft = {"fork": program["fork"], "program": {"source": program["code"]}}
    view = run(draft | {"calls": [{"gas": str(program["gas"])}]}, WINDOWS)
    result = view["result"]
    assert (result["outcome"] == "success") == program["success"]
    assert int(result["gasUsed"]) == program["gas_used"]
    assert result["output"]["hex"] == program["output"]
    if program["success"]:
        assert [row["value"] for row in view["stack"]["rows"]][::-1] == program["stack"]
    else:
        assert WORDING[program["reason"]] in result["message"]


def course_tests():
    return json.loads(shared("conformance/evm-from-scratch.json").read_bytes())


def check_course_test(test, run):
    expected = test["expect"] | REAL_RESULTS.get(test["name"], ({}, ""))[0]
    view = run(_course_draft(test), WINDOWS)
    assert (view["result"]["outcome"] == "success") == expected["success"], test["name"]
    # The course empties the stack on a failure, where pyvm keeps it to be looked at.
    if "stack" in expected and (expected["success"] or expected["stack"]):
        stack = [int(row["value"], 16) for row in view["stack"]["rows"]]
        assert stack == [int(word, 16) for word in expected["stack"]], test["name"]
    if "return" in expected:
        assert view["result"]["output"]["hex"] == "0x" + expected["return"], test["name"]
    logs = [
        {"address": log["address"], "topics": log["topics"], "data": log["data"]["hex"][2:]}
        for log in view["logs"]["rows"]
    ]
    assert logs == expected.get("logs", []), test["name"]


def _course_draft(test):
    tx = test.get("tx", {})
    call = {"gas": str(COURSE_GAS), "data": tx.get("data", ""), "value": tx.get("value", "0")}
    call |= {"gasPrice": tx.get("gasprice", "0")}
    call |= {ours: _address(tx[key]) for key, ours in _ADDRESS_FIELDS.items() if key in tx}
    block = {_BLOCK_FIELDS.get(key, key): value for key, value in test.get("block", {}).items()}
    if "coinbase" in block:
        block["coinbase"] = _address(block["coinbase"])
    accounts = [
        {
            "address": address,
            "balance": account.get("balance", "0"),
            "code": account.get("code", {}).get("bin", ""),
        }
        for address, account in test.get("state", {}).items()
    ]
    program = {"source": test["code"]["bin"]} | ({"address": call["to"]} if "to" in call else {})
    return {"program": program, "block": block, "accounts": accounts, "calls": [call]}


def _address(text):
    return f"0x{int(text, 16):040x}"
