"""BN254 on GMP's integers. docs/conformance.md says why no curve library does this.

Nothing here takes constant time: a precompile's input is public.
"""

from functools import reduce

from gmpy2 import mpz

from pyvm.crypto.native_bn254 import g1, g2, pairing


def _numbers(point: bytes) -> list[int]:
    return [mpz.from_bytes(point[start : start + 32]) for start in range(0, len(point), 32)]


def _read_g1(point: bytes) -> g1.Point:
    x, y = _numbers(point)
    return (x, y, 1) if y else g1.INFINITY


def _read_g2(point: bytes) -> g2.Point:
    x, xi, y, yi = _numbers(point)
    return (x, xi), (y, yi)


def _write_g1(point: g1.Point) -> bytes:
    x, y = g1.affine(point)
    return x.to_bytes(32) + y.to_bytes(32)


def in_subgroup(point: bytes) -> bool:
    return len(point) == 64 or not any(point) or g2.in_subgroup(_read_g2(point))


def add(first: bytes, second: bytes) -> bytes:
    return _write_g1(g1.add(_read_g1(first), _read_g1(second)))


def multiply_and_sum(points: list[bytes], scalars: list[int]) -> bytes:
    return _write_g1(reduce(g1.add, map(g1.multiply, map(_read_g1, points), scalars)))


def pairing_is_one(firsts: list[bytes], seconds: list[bytes]) -> bool:
    pairs = zip(map(_read_g1, firsts), map(_read_g2, seconds), strict=True)
    return pairing.is_one([(x, y, q) for (x, y, _), q in pairs])
