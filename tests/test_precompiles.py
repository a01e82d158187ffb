"""What the public vectors leave out: forks, limits, the cache and the edges of the encodings."""

import hashlib
import subprocess
import sys

import pytest
from ethereum.crypto.blake2 import Blake2b
from hypothesis import given, settings
from hypothesis import strategies as st

from pyvm import crypto
from pyvm.crypto import blake2
from pyvm.engine.result_cache import ResultCache
from pyvm.errors import LimitError, PrecompileFailure
from pyvm.evm.forks import FORKS
from pyvm.evm.precompiles import PRECOMPILES, precompiles_for

BERLIN, OSAKA = FORKS["berlin"], FORKS["osaka"]
MODEXP, BLAKE2F, POINT_EVALUATION = PRECOMPILES[0x05], PRECOMPILES[0x09], PRECOMPILES[0x0A]


def words(*numbers):
    return b"".join(number.to_bytes(32) for number in numbers)


@pytest.mark.parametrize(
    ("fork", "last"),
    [
        ("frontier", 4),
        ("spurious_dragon", 4),
        ("byzantium", 8),
        ("petersburg", 8),
        ("istanbul", 9),
        ("shanghai", 9),
        ("cancun", 10),
        ("prague", 17),
    ],
)
def test_each_fork_has_its_addresses(fork, last):
    assert list(precompiles_for(FORKS[fork])) == list(range(1, last + 1))


def test_osaka_adds_p256verify():
    assert list(precompiles_for(OSAKA)) == [*range(1, 18), 0x100]


@pytest.mark.parametrize(
    ("data", "output"),
    [
        (words(0, 2**255, 0), b""),
        (words(2**255, 2**255, 2), bytes(2)),
        (words(1, 1, 2) + bytes([3, 5, 1]), (243).to_bytes(2)),  # the modulus is padded to 256
        (words(0, 0, 1) + b"\x07", b"\x01"),
        (words(0, 0, 1) + b"\x01", b"\x00"),
    ],
)
def test_modexp_reads_only_what_is_there(data, output):
    assert MODEXP.run(data, BERLIN) == output


def test_modexp_is_bounded_from_osaka():
    data = words(1_025, 0, 1)
    assert MODEXP.run(data, BERLIN) == b"\0"
    with pytest.raises(PrecompileFailure, match="up to 1,024 bytes, found 1,025"):
        MODEXP.run(data, OSAKA)


@pytest.mark.parametrize(
    ("precompile", "data"),
    [
        (MODEXP, words(0, 0, 2**40)),
        (MODEXP, words(1, 1, 2**27) + b"\3\xff\xff"),
        (MODEXP, words(1, 2**16, 2**13) + b"\xff" * (2**16 + 2)),
        (BLAKE2F, b"\xff" * 4 + bytes(209)),
    ],
    ids=["output", "modulus", "exponent", "rounds"],
)
def test_absurd_work_meets_a_limit_and_is_no_evm_result(precompile, data):
    with pytest.raises(LimitError, match="over the limit"):
        precompile.run(data, BERLIN)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 23), st.binary(min_size=208, max_size=208), st.booleans())
def test_blake2f_agrees_with_the_specification(rounds, body, final):
    data = rounds.to_bytes(4) + body + bytes([final])
    peer = Blake2b()
    expected = peer.compress(*peer.get_blake2_parameters(data))
    assert BLAKE2F.run(data, OSAKA) == expected
    assert blake2.compress(rounds, body, final) == expected  # the page's


@pytest.mark.parametrize(
    ("commitment", "cause"),
    [
        (bytes(48), "compressed form"),
        (b"\xe0" + bytes(47), "compressed form"),
        (b"\xc0" + bytes(46) + b"\1", "compressed form"),
        (b"\x9f" + b"\xff" * 47, "prime"),
        (b"\x80" + bytes(46) + b"\1", "not on the curve"),
        (b"\x80" + bytes(47), "not in the subgroup"),  # (0, 2) has order 3
        (b"\xc0" + bytes(47), "does not hold"),  # the zero polynomial is not 1 anywhere
    ],
)
def test_point_evaluation_names_what_is_wrong(commitment, cause):
    versioned = b"\1" + hashlib.sha256(commitment).digest()[1:]
    with pytest.raises(PrecompileFailure, match=cause):
        POINT_EVALUATION.run(versioned + words(0, 1) + commitment + b"\xc0" + bytes(47), OSAKA)


@pytest.mark.parametrize(
    ("y_parity", "r", "s"),
    [(2, 1, 1), (-27, 1, 1), (0, 0, 1), (0, 1, 0), (0, 1, crypto.SECP256K1_ORDER), (0, 5, 1)],
)
def test_a_bad_signature_has_no_signer(y_parity, r, s):
    assert crypto.recover_address(bytes(32), y_parity, r, s) is None


def test_the_cache_computes_once_and_keeps_to_its_size():
    cache, computed = ResultCache(capacity=3_000), []

    def get(key, size=500):
        return cache.get(key, size, lambda: computed.append(key) or key.encode())

    assert [get(key) for key in "abcadab"] == [key.encode() for key in "abcadab"]
    assert computed == list("abcdb")  # d pushed out b, which had gone unused for longest
    get("huge", size=10_000)
    assert 0 < cache.size <= 3_000


def test_the_cache_remembers_a_failure():
    cache = ResultCache(capacity=3_000)
    for compute in (lambda: BLAKE2F.function(b""), lambda: b"not reached"):
        with pytest.raises(PrecompileFailure, match="213 bytes"):
            cache.get("key", 0, compute)


def test_curve_libraries_load_late():
    script = """if True:
        import sys
        from pyvm import crypto
        from pyvm.evm import forks
        from pyvm.evm import precompiles
        crypto.keccak256(b"")
        assert not {"gmpy2", "coincurve", "py_arkworks_bls12381"} & set(sys.modules)
        precompiles.PRECOMPILES[6].run(b"", forks.FORKS["osaka"])
        print("gmpy2" in sys.modules)
    """
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True\n"
