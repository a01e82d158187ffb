"""ECDSA, on Ethereum's own curve and on the one that passkeys and phones use."""

from pyvm import crypto
from pyvm.evm.precompiles.record import flat, numbers, precompile
from pyvm.evm.words import padded

P256_PRIME = 2**256 - 2**224 + 2**192 + 2**96 - 1
P256_B = 0x5AC635D8_AA3A93E7_B3EBBD55_769886BC_651D06B0_CC53B0F6_3BCE3C3E_27D2604B
P256_ORDER = 0xFFFFFFFF_00000000_FFFFFFFF_FFFFFFFF_BCE6FAAD_A7179E84_F3B9CAC2_FC632551


@precompile(
    0x01,
    {"frontier": flat(3_000)},
    inputs=("hash (32 bytes)", "v (32, either 27 or 28)", "r (32)", "s (32)"),
    outputs=("address (32 bytes)",),
)
def ecrecover(data: bytes) -> bytes:
    """The address that signed a hash. A bad signature still succeeds, with no output."""
    v, r, s = numbers(padded(data, 32, 96))
    signer = crypto.recover_address(padded(data, 0, 32), v - 27, r, s)
    return b"" if signer is None else signer.to_bytes(32)


@precompile(
    0x100,
    {"osaka": flat(6_900)},  # EIP-7951
    inputs=("hash (32 bytes)", "r (32)", "s (32)", "public key x (32)", "public key y (32)"),
    outputs=("1 (32 bytes)",),
)
def p256verify(data: bytes) -> bytes:
    """1 for a good P-256 signature, as passkeys make. Anything else succeeds with no output."""
    if len(data) != 160:
        return b""
    r, s, x, y = numbers(data[32:])
    valid = (
        0 < r < P256_ORDER
        and 0 < s < P256_ORDER
        and max(x, y) < P256_PRIME
        and (x**3 - 3 * x + P256_B - y**2) % P256_PRIME == 0
        and crypto.primitives().p256_verify(data[:32], data[32:96], data[96:])
    )
    return (1).to_bytes(32) if valid else b""
