"""BN254, also called alt_bn128: the curve that most zk-SNARK verifiers use."""

from pyvm import crypto
from pyvm.evm.precompiles.groups import (
    BAD_COORDINATE,
    OFF_CURVE,
    OFF_SUBGROUP,
    Group,
    pairing_is_one,
)
from pyvm.evm.precompiles.record import flat, numbers, per_pair, precompile, split
from pyvm.evm.words import padded

PRIME = 0x30644E72E131A029B85045B68181585D97816A916871CA8D3C208C16D87CFD47
ORDER = 0x30644E72E131A029B85045B68181585D2833E84879B9709143E1F593F0000001
_INVERSE_OF_82 = pow(82, -1, PRIME)

G1 = Group("bn254_g1", PRIME, (3, 0), 32)
G2 = Group("bn254_g2", PRIME, (27 * _INVERSE_OF_82, -3 * _INVERSE_OF_82), 32)  # b = 3 / (9 + i)


@precompile(
    0x06,
    {"byzantium": flat(500), "istanbul": flat(150)},  # EIP-196, EIP-1108
    inputs=("x1 (32 bytes)", "y1 (32)", "x2 (32)", "y2 (32)"),
    outputs=("x (32 bytes)", "y (32)"),
    failures=(BAD_COORDINATE, OFF_CURVE),
)
def ecadd(data: bytes) -> bytes:
    """The sum of two points on the BN254 curve. (0, 0) is the point at infinity."""
    x1, y1, x2, y2 = numbers(padded(data, 0, 128))
    return crypto.primitives().add(G1.name, G1.point([x1, y1]), G1.point([x2, y2]))


@precompile(
    0x07,
    {"byzantium": flat(40_000), "istanbul": flat(6_000)},  # EIP-196, EIP-1108
    inputs=("x (32 bytes)", "y (32)", "scalar (32)"),
    outputs=("x (32 bytes)", "y (32)"),
    failures=(BAD_COORDINATE, OFF_CURVE),
)
def ecmul(data: bytes) -> bytes:
    """A point on the BN254 curve, multiplied by a number."""
    x, y, scalar = numbers(padded(data, 0, 96))
    return crypto.primitives().multiply_and_sum(G1.name, [G1.point([x, y])], [scalar % ORDER])


@precompile(
    0x08,
    {
        "byzantium": per_pair(100_000, 80_000, 192),  # EIP-197
        "istanbul": per_pair(45_000, 34_000, 192),  # EIP-1108
    },
    inputs=("any number of pairs: G1 point (64 bytes), G2 point (128)",),
    outputs=("1 or 0 (32 bytes)",),
    failures=("The input is not a multiple of 192 bytes", BAD_COORDINATE, OFF_CURVE, OFF_SUBGROUP),
)
def ecpairing(data: bytes) -> bytes:
    """Whether the pairings of BN254 points multiply to 1: the heart of checking a zk-SNARK."""
    pairs = []
    for pair in split(data, 192):
        # Imaginary parts come first. Every point on G1's curve is in its subgroup.
        x1, y1, x2_imaginary, x2, y2_imaginary, y2 = numbers(pair)
        pairs.append((G1.point([x1, y1]), G2.member([x2, x2_imaginary, y2, y2_imaginary])))
    return pairing_is_one("bn254", pairs).to_bytes(32)
