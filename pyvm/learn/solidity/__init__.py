"""The gallery's Solidity. The page compiles each when it is opened."""

from importlib.resources import files
from typing import Any

from pyvm.evm.forks import DEFAULT_FORK


def solidity_examples() -> list[dict[str, Any]]:
    return [
        _example(
            "Token",
            "A token",
            "A mapping, an event, and a custom error from an internal function.",
            _deploy("Token", "100"),
            _call("Token", "transfer(address,uint256)", "0xb0b", "60"),
            _call("Token", "transfer(address,uint256)", "0xb0b", "60"),
        ),
        _example(
            "Overflow",
            "Overflow",
            "The same sum with and without the compiler's check.",
            _deploy("Overflow"),
            _call("Overflow", "wrapping(uint8,uint8)", "250", "10"),
            _call("Overflow", "checked(uint8,uint8)", "250", "10"),
        ),
        _example(
            "Packing",
            "Packed storage",
            "Small variables share a slot, for a third of the gas.",
            _deploy("Packing"),
            _call("Packing", "spread()"),
            _call("Packing", "packed()"),
        ),
        _example(
            "Bank",
            "A bank robbery",
            "Re-entrancy across two contracts, line by line.",
            _deploy("Bank"),
            _deploy("Thief"),
            _call("Bank", "deposit()") | {"value": "2 ether"},
            _call("Thief", "rob(address)", "Bank") | {"value": "1 ether"},
        ),
    ]


def _example(name: str, title: str, summary: str, *calls: dict[str, Any]) -> dict[str, Any]:
    source = files(__name__).joinpath(f"{name}.sol").read_text(encoding="utf-8")
    draft = {
        "title": title,
        "fork": DEFAULT_FORK,
        "program": {"language": "solidity", "source": source},
        "calls": list(calls),
        "moment": {"call": len(calls) - 1},
    }
    return {"id": name, "title": title, "summary": summary, "draft": draft}


def _deploy(contract: str, *args: str) -> dict[str, Any]:
    return {"kind": "deploy", "form": {"contract": contract, "args": list(args)}}


def _call(contract: str, signature: str, *args: str) -> dict[str, Any]:
    return {"form": {"contract": contract, "signature": signature, "args": list(args)}}
