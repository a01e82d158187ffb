"""The precompiles that take input of any length, and are priced by the word."""

from pyvm import crypto
from pyvm.evm.precompiles.record import per_word, precompile


@precompile(0x02, {"frontier": per_word(60, 12)}, inputs=("data",), outputs=("hash (32 bytes)",))
def sha256(data: bytes) -> bytes:
    """The SHA-256 hash of the input."""
    return crypto.primitives().sha256(data)


@precompile(0x03, {"frontier": per_word(600, 120)}, inputs=("data",), outputs=("hash (32 bytes)",))
def ripemd160(data: bytes) -> bytes:
    """The 20-byte RIPEMD-160 hash of the input, padded on the left to a word."""
    return crypto.primitives().ripemd160(data).rjust(32, b"\0")


@precompile(0x04, {"frontier": per_word(15, 3)}, inputs=("data",), outputs=("data",), slow=False)
def identity(data: bytes) -> bytes:
    """The input, unchanged. It was the way to copy memory before MCOPY."""
    return data
