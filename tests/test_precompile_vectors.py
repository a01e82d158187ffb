import pytest

from pyvm.errors import PrecompileFailure
from pyvm.evm.forks import FORKS
from pyvm.evm.precompiles import precompiles_for
from tests.precompile_vectors import vectors_by_file

VECTORS = vectors_by_file()

# go-ethereum's words for a cause, and ours.
CAUSES = {
    "input length": "bytes of input",
    "final flag": "final flag",
    "top bytes": "prime",
    "encoding": "prime",
    "modulus": "prime",
    "not on curve": "not on the curve",
    "subgroup": "not in the subgroup",
}


def test_every_vector_is_read():
    assert sum(map(len, VECTORS.values())) == 1_093


@pytest.mark.parametrize("file", VECTORS)
def test_vectors(file):
    check([vector for vector in VECTORS[file] if not vector.slow])


@pytest.mark.exhaustive
def test_slow_vectors():
    check([vector for file in VECTORS.values() for vector in file if vector.slow])


def check(vectors):
    assert vectors
    for vector in vectors:
        fork = FORKS[vector.fork]
        precompile = precompiles_for(fork)[vector.address]
        if vector.error is None:
            assert precompile.gas(vector.data, fork) == vector.gas, vector.name
            assert precompile.run(vector.data, fork) == vector.output, vector.name
        else:
            (cause,) = {ours for theirs, ours in CAUSES.items() if theirs in vector.error}
            with pytest.raises(PrecompileFailure, match=cause):
                precompile.run(vector.data, fork)
