"""On CPython: each precompile that py-evm has too, on go-ethereum's first vector, beside it."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from timeit import repeat
from types import SimpleNamespace
from typing import Any

from eth.vm.forks.prague.computation import PRAGUE_PRECOMPILES

from pyvm.evm.forks import FORKS
from pyvm.evm.precompiles import precompiles_for
from tests.precompile_vectors import vectors_by_file

PRAGUE = FORKS["prague"]


def on_py_evm(address: int, data: bytes) -> bytes:
    """Its precompiles take a computation, of which they use only this much."""
    computation: Any = SimpleNamespace(
        msg=SimpleNamespace(data=data, data_as_bytes=data),
        consume_gas=lambda *args, **options: None,
        output=b"",
    )
    PRAGUE_PRECOMPILES[address.to_bytes(20)](computation)
    return bytes(computation.output)


def milliseconds(run: Callable[[], bytes], rounds: int) -> float:
    return 1_000 * median(repeat(run, number=1, repeat=rounds))


def measure(rounds: int) -> Iterator[str]:
    inputs = dict.fromkeys((2, 3, 4), bytes(1_024))
    inputs[9] = (100_000).to_bytes(4) + bytes(209)
    for vectors in vectors_by_file().values():
        for vector in vectors:
            if vector.error is None and vector.output:
                inputs.setdefault(vector.address, vector.data)
    for address, precompile in precompiles_for(PRAGUE).items():
        ours = partial(precompile.run, inputs[address], PRAGUE)
        theirs = partial(on_py_evm, address, inputs[address])
        assert ours() == theirs(), precompile.name
        mine, peer = milliseconds(ours, rounds), milliseconds(theirs, rounds)
        yield f"{precompile.name}: {mine:.3f} ms, {peer / mine:.1f}× py-evm's speed"
