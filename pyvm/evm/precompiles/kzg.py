"""Checking one value of a blob against its KZG commitment (EIP-4844)."""

from pyvm import crypto
from pyvm.errors import PrecompileFailure
from pyvm.evm.precompiles.bls12_381 import G1, ORDER, PRIME
from pyvm.evm.precompiles.groups import OFF_CURVE, OFF_SUBGROUP, pairing_is_one
from pyvm.evm.precompiles.record import flat, numbers, precompile, require_size

BLOB_ELEMENTS = 4_096

G1_GENERATOR = bytes.fromhex(
    "17f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac58"
    "6c55e83ff97a1aeffb3af00adb22c6bb08b3f481e3aaa0f1a09e30ed741d8ae4"
    "fcf5e095d5d00af600db18cb2c04b3edd03cc744a2888ae40caa232946c5e7e1"
)
G2_GENERATOR = bytes.fromhex(
    "024aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02b4510b647ae3d177"
    "0bac0326a805bbefd48056c8c121bdb813e02b6052719f607dacd3a088274f65"
    "596bd0d09920b61ab5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e"
    "0ce5d527727d6e118cc9cdc6da2e351aadfd9baa8cbdd3a76d429a695160d12c"
    "923ac9cc3baca289e193548608b828010606c4a02ea734cc32acd2b02bc28b99"
    "cb3e287e85a763af267492ab572e99ab3f370d275cec1da1aaa9075ff05f79be"
)
# G2's generator times the secret τ: all that a verifier needs of mainnet's trusted setup.
_G2_TAU = bytes.fromhex(
    "185cbfee53492714734429b7b38608e23926c911cceceac9a36851477ba4c60b"
    "087041de621000edc98edada20c1def215bfd7dd8cdeb128843bc287230af389"
    "26187075cbfbefa81009a2ce615ac53d2914e5870cb452d2afaaab24f3499f72"
    "014353bdb96b626dd7d5ee8599d1fca2131569490e28de18e82451a496a9c979"
    "4ce26d105941f383ee689bfbbb832a991666c54b0a32529503432fcae0181b4b"
    "ef79de09fc63671fda5ed1ba9bfa07899495346f3d7ac9cd23048ef30d0a154f"
)


def _decompress(data: bytes) -> bytes:
    """A G1 point from its x and three flags: compressed, infinity, and the larger of two y."""
    flags, x = divmod(int.from_bytes(data), 1 << 381)
    if flags == 0b110 and x == 0:
        return G1.point([0, 0])
    if flags not in (0b100, 0b101):
        raise PrecompileFailure("was given a point that is not in compressed form")
    y = pow(x**3 + 4, (PRIME + 1) // 4, PRIME)  # the square root, if there is one
    return G1.member([x, sorted((y, PRIME - y))[flags & 1]])


@precompile(
    0x0A,
    {"cancun": flat(50_000)},
    inputs=("versioned hash (32 bytes)", "z (32)", "y (32)", "commitment (48)", "proof (48)"),
    outputs=("elements in a blob (32 bytes)", "the field's modulus (32)"),
    failures=(
        "The input is not exactly 192 bytes",
        "The versioned hash is not that of the commitment",
        "z or y is not below the field's modulus",
        OFF_CURVE,
        OFF_SUBGROUP,
        "The proof is wrong",
    ),
)
def point_evaluation(data: bytes) -> bytes:
    """Check a KZG proof that a blob, read as a polynomial, has the value y at z."""
    require_size(data, 192)
    primitives = crypto.primitives()
    if data[:32] != b"\x01" + primitives.sha256(data[96:144])[1:]:
        raise PrecompileFailure("was given a versioned hash that is not that of the commitment")
    z, y = numbers(data[32:96])
    if max(z, y) >= ORDER:
        raise PrecompileFailure("needs z and y below the field's modulus")
    commitment, proof = _decompress(data[96:144]), _decompress(data[144:])

    # The claim is that commitment − y = proof × (τ − z), which is to say that
    # proof × τ + (y − commitment − proof × z) = 0. Only a pairing can multiply by τ.
    rest = primitives.multiply_and_sum(
        G1.name, [G1_GENERATOR, commitment, proof], [y, ORDER - 1, -z % ORDER]
    )
    if not pairing_is_one("bls", [(proof, _G2_TAU), (rest, G2_GENERATOR)]):
        raise PrecompileFailure("was given a proof that does not hold")
    return BLOB_ELEMENTS.to_bytes(32) + ORDER.to_bytes(32)
