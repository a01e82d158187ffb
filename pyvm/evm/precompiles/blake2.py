"""BLAKE2b's compression function (RFC 7693)."""

from pyvm import crypto
from pyvm.errors import LimitError, PrecompileFailure
from pyvm.evm.precompiles.record import Price, precompile, require_size

# The product's limit: a round costs 1 gas, so this is more than the default gas can buy.
ROUNDS_LIMIT = 1 << 25


def _rounds(data: bytes) -> int:
    return int.from_bytes(data[:4]) if len(data) == 213 else 0


@precompile(
    0x09,
    {"istanbul": Price("1 for each round", _rounds)},  # EIP-152
    inputs=("rounds (4 bytes)", "state (64)", "message (128)", "offset (16)", "final (1)"),
    outputs=("state (64 bytes)",),
    failures=("The input is not exactly 213 bytes", "The final flag is neither 0 nor 1"),
)
def blake2f(data: bytes) -> bytes:
    """Mix one 128-byte block into a BLAKE2b hash. All but the round count is little-endian."""
    require_size(data, 213)
    rounds, final = _rounds(data), data[212]
    if final > 1:
        raise PrecompileFailure(f"needs a final flag of 0 or 1, found {final}")
    if rounds > ROUNDS_LIMIT:
        raise LimitError(f"{rounds:,} rounds of BLAKE2F are over the limit of {ROUNDS_LIMIT:,}")
    return crypto.primitives().blake2_compress(rounds, data[4:212], bool(final))
