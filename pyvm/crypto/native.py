"""The primitives on CPython. A curve library is imported only when it is first needed."""

import hashlib
from typing import Protocol

from Crypto.Hash import keccak

from pyvm.crypto.backend import Curve, GroupName


class _CurveLibrary(Protocol):
    def in_subgroup(self, point: bytes) -> bool: ...
    def add(self, first: bytes, second: bytes) -> bytes: ...
    def multiply_and_sum(self, points: list[bytes], scalars: list[int]) -> bytes: ...
    def pairing_is_one(self, g1: list[bytes], g2: list[bytes]) -> bool: ...


def _library(name: Curve | GroupName) -> _CurveLibrary:
    if name.startswith("bn254"):
        from pyvm.crypto import native_bn254

        return native_bn254
    from pyvm.crypto import native_bls

    return native_bls


class NativeBackend:
    def keccak256(self, data: bytes | bytearray) -> bytes:
        return keccak.new(data=data, digest_bits=256).digest()

    def sha256(self, data: bytes) -> bytes:
        return hashlib.sha256(data).digest()

    def ripemd160(self, data: bytes) -> bytes:
        # hashlib has this one only with some builds of OpenSSL.
        from Crypto.Hash import RIPEMD160

        return RIPEMD160.new(data).digest()

    def blake2_compress(self, rounds: int, block: bytes, final: bool) -> bytes:
        import blake2b  # type: ignore[import-untyped]

        return bytes(blake2b.decode_and_compress(rounds.to_bytes(4) + block + bytes([final])))

    def secp256k1_recover(self, digest: bytes, signature: bytes, y_parity: int) -> bytes:
        from coincurve import PublicKey

        try:
            key = PublicKey.from_signature_and_message(
                signature + bytes([y_parity]), digest, hasher=None
            )
        except ValueError:
            return b""
        return bytes(key.format(compressed=False)[1:])

    def p256_verify(self, digest: bytes, signature: bytes, key: bytes) -> bool:
        from Crypto.Hash import SHA256
        from Crypto.PublicKey import ECC
        from Crypto.Signature import DSS

        # The verifier wants a hash object, and the hashing has already been done.
        hashed = SHA256.new()
        hashed.digest = lambda: digest  # type: ignore[method-assign]
        public_key = ECC.import_key(b"\x04" + key, curve_name="P-256")
        try:
            DSS.new(public_key, "fips-186-3").verify(hashed, signature)
        except ValueError:
            return False
        return True

    def in_subgroup(self, group: GroupName, point: bytes) -> bool:
        return _library(group).in_subgroup(point)

    def add(self, group: GroupName, first: bytes, second: bytes) -> bytes:
        return _library(group).add(first, second)

    def multiply_and_sum(self, group: GroupName, points: list[bytes], scalars: list[int]) -> bytes:
        return _library(group).multiply_and_sum(points, scalars)

    def map_to_group(self, group: GroupName, element: bytes) -> bytes:
        from pyvm.crypto import native_bls

        return native_bls.map_to_group(element)

    def pairing_is_one(self, curve: Curve, g1: list[bytes], g2: list[bytes]) -> bool:
        return _library(curve).pairing_is_one(g1, g2)
