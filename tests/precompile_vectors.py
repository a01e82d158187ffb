"""go-ethereum's precompile vectors, for the tests on CPython and in the page's worker."""

import json
from typing import NamedTuple

from tests.shared_data import shared

# File name: the address, and a fork with the prices that the file assumes.
FILES = {
    "ecRecover": (0x01, "osaka"),
    "modexp": (0x05, "byzantium"),
    "modexp_eip2565": (0x05, "berlin"),
    "modexp_eip7883": (0x05, "osaka"),
    "bn256Add": (0x06, "osaka"),
    "bn256ScalarMul": (0x07, "osaka"),
    "bn256Pairing": (0x08, "osaka"),
    "blake2F": (0x09, "osaka"),
    "pointEvaluation": (0x0A, "osaka"),
    "blsG1Add": (0x0B, "osaka"),
    "blsG1Mul": (0x0C, "osaka"),
    "blsG1MultiExp": (0x0C, "osaka"),
    "blsG2Add": (0x0D, "osaka"),
    "blsG2Mul": (0x0E, "osaka"),
    "blsG2MultiExp": (0x0E, "osaka"),
    "blsPairing": (0x0F, "osaka"),
    "blsMapG1": (0x10, "osaka"),
    "blsMapG2": (0x11, "osaka"),
    "p256Verify": (0x100, "osaka"),
}


class Vector(NamedTuple):
    name: str
    address: int
    fork: str
    data: bytes
    output: bytes | None  # None where the precompile must fail
    gas: int | None
    error: str | None

    @property
    def slow(self):
        """A BLAKE2 vector has 8 million rounds, and a few others are seconds of pairing."""
        return (self.gas or 0) > (200_000 if self.address == 0x08 else 5_000_000)


def vectors_by_file():
    targets = {name.lower(): target for name, target in FILES.items()}
    return {
        path.stem: [
            Vector(
                entry["Name"],
                *targets[path.stem.removeprefix("fail-").lower()],
                bytes.fromhex(entry["Input"]),
                bytes.fromhex(entry["Expected"]) if "Expected" in entry else None,
                entry.get("Gas"),
                entry.get("ExpectedError"),
            )
            for entry in json.loads(path.read_text())
        ]
        for path in sorted(shared("conformance/precompiles").glob("*.json"))
    }
