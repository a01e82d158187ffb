"""BLS12-381 on arkworks. The length of a point tells G1 from G2."""

from typing import Any

from py_arkworks_bls12381 import GT, G1Point, G2Point, Scalar


def _read(point: bytes) -> Any:
    group = G1Point if len(point) == 96 else G2Point
    return group.from_xy_bytes_unchecked_be(point) if any(point) else group.identity()


def _write(point: G1Point | G2Point) -> bytes:
    return bytes(point.to_xy_bytes_be())


def in_subgroup(point: bytes) -> bool:
    return bool(_read(point).is_in_subgroup())


def add(first: bytes, second: bytes) -> bytes:
    return _write(_read(first) + _read(second))


def multiply_and_sum(points: list[bytes], scalars: list[int]) -> bytes:
    terms = [_read(point) for point in points]
    return _write(terms[0].multiexp_unchecked(terms, [Scalar(scalar) for scalar in scalars]))


def map_to_group(element: bytes) -> bytes:
    if len(element) == 48:
        return _write(G1Point.map_from_fp_be(element))
    return _write(G2Point.map_from_fp2_be(element))


def pairing_is_one(g1: list[bytes], g2: list[bytes]) -> bool:
    return GT.pairing_check([_read(point) for point in g1], [_read(point) for point in g2])
