"""BN254 on py_ecc. The length of a point tells G1 from G2."""

import sys
from functools import reduce
from importlib import import_module
from typing import Any

# py_ecc raises the recursion limit to 100,000, at which deeply nested JSON crashes Python instead
# of raising an error. Nothing here goes more than 256 calls deep.
_usual_limit = sys.getrecursionlimit()
curve = import_module("py_ecc.optimized_bn128")
sys.setrecursionlimit(_usual_limit)


def _read(point: bytes) -> Any:
    numbers = [int.from_bytes(point[start : start + 32]) for start in range(0, len(point), 32)]
    if len(numbers) == 2:
        return (*map(curve.FQ, numbers), curve.FQ.one()) if any(numbers) else curve.Z1
    if not any(numbers):
        return curve.Z2
    return curve.FQ2(numbers[:2]), curve.FQ2(numbers[2:]), curve.FQ2.one()


def _write_g1(point: Any) -> bytes:
    if curve.is_inf(point):
        return bytes(64)
    return b"".join(int(number).to_bytes(32) for number in curve.normalize(point))


def in_subgroup(point: bytes) -> bool:
    return bool(curve.is_inf(curve.multiply(_read(point), curve.curve_order)))


def add(first: bytes, second: bytes) -> bytes:
    return _write_g1(curve.add(_read(first), _read(second)))


def multiply_and_sum(points: list[bytes], scalars: list[int]) -> bytes:
    return _write_g1(reduce(curve.add, map(curve.multiply, map(_read, points), scalars)))


def pairing_is_one(g1: list[bytes], g2: list[bytes]) -> bool:
    # The final exponentiation is the dear half of a pairing, and one serves the whole product.
    product = curve.FQ12.one()
    for first, second in zip(g1, g2, strict=True):
        product *= curve.pairing(_read(second), _read(first), final_exponentiate=False)
    return bool(curve.final_exponentiate(product) == curve.FQ12.one())
