"""A precompile is written once, as a function of its input, with its address and its prices."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from pyvm.errors import PrecompileFailure
from pyvm.evm.forks import Fork
from pyvm.evm.words import Address, word_count

Body = TypeVar("Body", bound=Callable[..., bytes])


class Price(NamedTuple):
    text: str
    of: Callable[[bytes], int]


def flat(gas: int) -> Price:
    return Price(f"{gas:,}", lambda data: gas)


def per_word(base: int, each: int) -> Price:
    text = f"{base:,} + {each:,} for each 32-byte word of input"
    return Price(text, lambda data: base + each * word_count(len(data)))


def per_pair(base: int, each: int, size: int) -> Price:
    return Price(f"{base:,} + {each:,} for each pair", lambda data: base + len(data) // size * each)


@dataclass(frozen=True, eq=False)
class Precompile:
    address: Address
    name: str
    since: str
    prices: Mapping[str, Price]
    function: Callable[..., bytes]  # takes the input, and then the fork if it needs it
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    failures: tuple[str, ...]
    slow: bool  # so its results are worth keeping

    def gas(self, data: bytes, fork: Fork) -> int:
        return fork.pick(self.prices).of(data)

    def run(self, data: bytes, fork: Fork) -> bytes:
        """The output, once `gas` has been paid."""
        return self.function(*(data, fork)[: self.function.__code__.co_argcount])


PRECOMPILES: dict[Address, Precompile] = {}


def precompile(
    address: Address,
    gas: Mapping[str, Price],
    *,
    inputs: tuple[str, ...],
    outputs: tuple[str, ...],
    failures: tuple[str, ...] = (),
    slow: bool = True,
) -> Callable[[Body], Body]:
    """Register a precompile. It arrives with the first fork that gives it a price."""

    def register(function: Body) -> Body:
        name, since = function.__name__.upper(), next(iter(gas))
        PRECOMPILES[address] = Precompile(
            address, name, since, gas, function, inputs, outputs, failures, slow
        )
        return function

    return register


def require_size(data: bytes, size: int) -> None:
    if len(data) != size:
        raise PrecompileFailure(f"needs exactly {size} bytes of input, found {len(data):,}")


def split(data: bytes, size: int) -> list[bytes]:
    if len(data) % size:
        raise PrecompileFailure(f"needs a multiple of {size} bytes of input, found {len(data):,}")
    return [data[start : start + size] for start in range(0, len(data), size)]


def numbers(data: bytes, size: int = 32) -> list[int]:
    return [int.from_bytes(piece) for piece in split(data, size)]
