"""Modular exponentiation, and the three ways in which it has been priced."""

from pyvm import limits
from pyvm.errors import LimitError, PrecompileFailure
from pyvm.evm.forks import Fork
from pyvm.evm.precompiles.record import Price, numbers, precompile
from pyvm.evm.words import padded

MAX_OPERAND_BYTES = 1_024  # EIP-7823
# The product's limit, in multiplications of 64-bit limbs. It is about 1.4 billion gas in Berlin.
WORK_LIMIT = 1 << 32


def _width_and_rounds(data: bytes, rounds_per_byte: int) -> tuple[int, int]:
    """What every price is made from: the longer of base and modulus, and the exponent's length."""
    base_size, exponent_size, modulus_size = numbers(padded(data, 0, 96))
    head = int.from_bytes(padded(data, 96 + base_size, min(exponent_size, 32)))
    rounds = rounds_per_byte * max(exponent_size - 32, 0) + max(head.bit_length() - 1, 0)
    return max(base_size, modulus_size), max(rounds, 1)


def _limbs(size: int) -> int:
    return (size + 7) // 8


def _byzantium_gas(data: bytes) -> int:  # EIP-198
    width, rounds = _width_and_rounds(data, 8)
    if width <= 64:
        complexity = width**2
    elif width <= 1_024:
        complexity = width**2 // 4 + 96 * width - 3_072
    else:
        complexity = width**2 // 16 + 480 * width - 199_680
    return complexity * rounds // 20


def _berlin_gas(data: bytes) -> int:  # EIP-2565
    width, rounds = _width_and_rounds(data, 8)
    return max(200, _limbs(width) ** 2 * rounds // 3)


def _osaka_gas(data: bytes) -> int:  # EIP-7883
    width, rounds = _width_and_rounds(data, 16)
    return max(500, (16 if width <= 32 else 2 * _limbs(width) ** 2) * rounds)


_GROWTH = (
    "n is the longer of base and modulus in bytes, and e is about the exponent's length in bits"
)


@precompile(
    0x05,
    {
        "byzantium": Price(f"n² × e ÷ 20, less past 64 bytes; {_GROWTH}", _byzantium_gas),
        "berlin": Price(f"⌈n ÷ 8⌉² × e ÷ 3, and at least 200; {_GROWTH}", _berlin_gas),
        "osaka": Price(
            f"16 × e up to 32 bytes, then 2 × ⌈n ÷ 8⌉² × e, and at least 500; {_GROWTH}, "
            "with those past the first 256 counted twice",
            _osaka_gas,
        ),
    },
    inputs=(
        *("base size (32 bytes)", "exponent size (32)", "modulus size (32)"),
        *("base", "exponent", "modulus"),
    ),
    outputs=("result (as long as the modulus)",),
    failures=("From Osaka, a size is over 1,024 bytes",),
)
def modexp(data: bytes, fork: Fork) -> bytes:
    """base ** exponent % modulus, for numbers longer than a word. A modulus of 0 gives 0."""
    base_size, exponent_size, modulus_size = sizes = numbers(padded(data, 0, 96))
    if fork.includes("osaka") and max(sizes) > MAX_OPERAND_BYTES:
        raise PrecompileFailure(f"takes numbers of up to 1,024 bytes, found {max(sizes):,}")
    if modulus_size > limits.MEMORY_BYTES:
        raise LimitError(f"MODEXP's output is over the limit of {limits.MEMORY_BYTES >> 20} MiB")

    # The modulus comes last. Unless it is 0, the other two lie within the input, whatever size
    # they claim.
    exponent_start = 96 + base_size
    modulus_start = exponent_start + exponent_size
    if not any(data[modulus_start : modulus_start + modulus_size]):
        return bytes(modulus_size)
    exponent = int.from_bytes(data[exponent_start:modulus_start])
    _check_work(base_size, exponent, modulus_size)
    base = int.from_bytes(data[96:exponent_start])
    modulus = int.from_bytes(padded(data, modulus_start, modulus_size))
    return pow(base, exponent, modulus).to_bytes(modulus_size)


def _check_work(base_size: int, exponent: int, modulus_size: int) -> None:
    limbs = _limbs(modulus_size)
    if limbs * (_limbs(base_size) + limbs * exponent.bit_length()) > WORK_LIMIT:
        raise LimitError(f"this MODEXP is over the limit of {WORK_LIMIT:,} multiplications")
