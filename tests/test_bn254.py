"""Our BN254 beside py_ecc's, on inputs that the published vectors do not have."""

import random
import sys

import pytest

from pyvm.errors import PrecompileFailure
from pyvm.evm.precompiles.bn254 import ORDER, PRIME, ecadd, ecmul, ecpairing


@pytest.fixture(scope="module")
def peer():
    limit = sys.getrecursionlimit()
    from py_ecc import optimized_bn128

    sys.setrecursionlimit(limit)  # py_ecc raises it to where deep JSON crashes Python
    return optimized_bn128


def written(peer, point):
    if peer.is_inf(point):
        return bytes(128 if isinstance(point[0], peer.FQ2) else 64)
    parts = (reversed(getattr(each, "coeffs", [each])) for each in peer.normalize(point))
    return b"".join(int(number).to_bytes(32) for part in parts for number in part)


def test_sums_and_multiples(peer):
    rng = random.Random(1)
    cube_root = pow(5, (ORDER - 1) // 3, ORDER)
    edges = [0, 1, 2, 3, ORDER - 1, ORDER, ORDER + 1, 2**256 - 1, cube_root, cube_root + 1]
    edges += [ORDER - cube_root, ORDER - cube_root - 1]
    for scalar in edges + [rng.getrandbits(bits) for bits in range(8, 257, 8)]:
        point = peer.multiply(peer.G1, rng.getrandbits(40))
        given, product = written(peer, point), peer.multiply(point, scalar)
        assert ecmul(given + scalar.to_bytes(32)) == written(peer, product), scalar
        assert ecmul(bytes(64) + scalar.to_bytes(32)) == bytes(64)
        assert ecadd(given + written(peer, product)) == written(peer, peer.add(point, product))


@pytest.mark.parametrize(("error", "expected"), [(0, 1), (1, 0)])
def test_the_pairing_is_bilinear(peer, error, expected):
    rng = random.Random(2)
    for count in (1, 2, 3):
        factors = [(rng.randrange(ORDER), rng.randrange(ORDER)) for _ in range(count)]
        factors.append(((error - sum(a * b for a, b in factors)) % ORDER, 1))
        data = b"".join(
            written(peer, peer.multiply(peer.G1, a)) + written(peer, peer.multiply(peer.G2, b))
            for a, b in factors
        )
        assert ecpairing(data) == expected.to_bytes(32)


def points_of_the_twist(peer):
    """The square root in Fp2 is that for a prime of 3 modulo 4."""
    for number in range(1, 9):
        x = peer.FQ2([number, 1])
        square = x**3 + peer.b2
        root = square ** ((PRIME + 1) // 4)
        y = root * (peer.FQ2.one() + square ** ((PRIME - 1) // 2)) ** ((PRIME - 1) // 2)
        if y * y == square:
            yield x, y, peer.FQ2.one()


def test_only_the_subgroup_of_the_twist_is_taken(peer):
    cofactor, small_factor = 2 * PRIME - ORDER, 10_069
    points = list(points_of_the_twist(peer))
    assert len(points) >= 2
    for point in points[:2]:
        member = peer.multiply(point, cofactor)
        small = peer.multiply(point, ORDER * cofactor // small_factor)
        assert not peer.is_inf(small)
        assert peer.is_inf(peer.multiply(small, small_factor))
        assert ecpairing(bytes(64) + written(peer, member)) == (1).to_bytes(32)
        for outside in (point, small, peer.add(member, small)):
            with pytest.raises(PrecompileFailure, match="not in the subgroup"):
                ecpairing(bytes(64) + written(peer, outside))
