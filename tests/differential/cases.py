"""A seed gives a whole state test, in the official format, with no expected result."""

from random import Random

import rlp
from coincurve import PrivateKey

from pyvm import crypto
from pyvm.evm.forks import FORKS
from pyvm.evm.machine import RIPEMD
from pyvm.evm.words import address_hex
from tests.differential.programs import Writer

# The specification has no Constantinople as first specified: its own is Petersburg.
# Nor has it Amsterdam, which tests/amsterdam compares with another peer.
FORK_NAMES = [name for name in FORKS if name not in ("constantinople", "amsterdam")]
TEST_NAMES = {
    "tangerine_whistle": "EIP150",
    "spurious_dragon": "EIP158",
    "petersburg": "ConstantinopleFix",
}

CONTRACTS = (0xC001, 0xC002, 0xC003)
COINBASE, ABSENT, EMPTY, FUNDED = 0xC01B, 0xAB5E, 0xE001, 0xF001
SENDER_KEY, AUTHORITY_KEY = PrivateKey.from_int(1), PrivateKey.from_int(2)


def address_of(key):
    return int.from_bytes(crypto.keccak256(key.public_key.format(compressed=False)[1:])[12:])


SENDER, AUTHORITY = address_of(SENDER_KEY), address_of(AUTHORITY_KEY)
PLAIN = (COINBASE, ABSENT, EMPTY, FUNDED, SENDER, AUTHORITY, RIPEMD)
EVERYONE = (*CONTRACTS, *PLAIN)


def generate(seed):
    return generate_for(Random(seed), FORKS[FORK_NAMES[seed % len(FORK_NAMES)]], Writer)


def generate_for(random, fork, writer):
    env = {
        "currentCoinbase": address_hex(random.choice((COINBASE,) * 6 + (*CONTRACTS, EMPTY))),
        "currentGasLimit": hex(30_000_000),
        "currentNumber": "0x02",
        "currentTimestamp": "0x03e8",
        "currentDifficulty": "0x020000",
        "currentRandom": f"0x{random.getrandbits(256):064x}",
        "currentBaseFee": "0x07",
        "currentExcessBlobGas": hex(random.choice((0, 10_000_000))),
    }
    unknown = "0x" + "00" * 32
    post = {"indexes": {"data": 0, "gas": 0, "value": 0}, "hash": unknown, "logs": unknown}
    return {
        "env": env,
        "pre": {address_hex(address): account for address, account in _world(random, fork, writer)},
        "transaction": _transaction(random, fork, writer),
        "post": {TEST_NAMES.get(fork.name, fork.title): [post]},
    }


def _account(balance=0, nonce=0, code=b"", storage=()):
    slots = {f"0x{key:02x}": f"0x{value:02x}" for key, value in enumerate(storage) if value}
    return {
        "balance": hex(balance),
        "nonce": hex(nonce),
        "code": f"0x{code.hex()}",
        "storage": slots,
    }


def _writer(random, fork, writer, place):
    return writer(random, fork, EVERYONE, [*CONTRACTS[place + 1 :] * 6, *PLAIN])


def _world(random, fork, writer):
    for place, address in enumerate(CONTRACTS):
        code = _writer(random, fork, writer, place).program(
            random.randint(3 - place, 12 - 4 * place)
        )
        nonce = 2**64 - 1 if random.random() < 0.02 else random.choice((1, 127, 128))
        storage = [random.randrange(3) for _ in range(3)]
        yield address, _account(random.choice((0, 100, 10**18)), nonce, code, storage)
    yield SENDER, _account(10**20)
    yield FUNDED, _account(5)
    if not fork.includes("paris"):  # by then mainnet had none left (EIP-7523)
        yield from ((address, _account()) for address in (EMPTY, RIPEMD) if random.random() < 0.7)
    if fork.delegation and random.random() < 0.6:
        delegation = b"\xef\x01\x00" + random.choice((CONTRACTS[2], 4, AUTHORITY)).to_bytes(20)
        yield AUTHORITY, _account(9, 1, random.choice((delegation, delegation, b"")))


def _transaction(random, fork, writer):
    kind = random.randint(0, fork.max_transaction_type)
    to = address_hex(AUTHORITY if kind == 4 and random.random() < 0.3 else CONTRACTS[0])
    data = bytes(
        random.choice((0, random.randrange(256))) for _ in range(random.choice((0, 4, 70)))
    )
    if kind < 3 and random.random() < 0.1:
        to, data = "", _writer(random, fork, writer, -1).constructor()
    scant = random.randrange(21_000, 110_000)
    tx = {
        "sender": address_hex(SENDER),
        "secretKey": "0x" + SENDER_KEY.to_hex(),
        "nonce": "0x00",
        "to": to,
        "data": [f"0x{data.hex()}"],
        "gasLimit": [hex(random.choice((scant, 300_000, 1_000_000, 6_000_000)))],
        "value": [hex(random.choice((0, 0, 1, 10**18)))],
    }
    if kind < 2:
        tx["gasPrice"] = hex(random.choice((7, 10)))
    else:
        tx |= {"maxFeePerGas": "0x0a", "maxPriorityFeePerGas": hex(random.choice((0, 1, 10)))}
    if kind >= 1:
        tx["accessLists"] = [[_access(random) for _ in range(random.randrange(3))]]
    if kind == 3:
        count = random.choice((1, 1, 2, 2, 3, 6, 7))
        tx["blobVersionedHashes"] = [f"0x01{random.getrandbits(248):062x}" for _ in range(count)]
        tx["maxFeePerBlobGas"] = hex(random.choice((7, 19, 100, 100, 100)))
    if kind == 4:
        tx["authorizationList"] = [
            _authorization(
                random.choice((AUTHORITY_KEY, AUTHORITY_KEY, SENDER_KEY)),
                chain_id=random.choice((0, 1, 1, 2)),
                address=random.choice((CONTRACTS[2], CONTRACTS[2], 0, 4, AUTHORITY)),
                nonce=random.choice((0, 1, 1, 2)),
            )
            for _ in range(random.randint(1, 2))
        ]
    return tx


def _access(random):
    keys = [f"0x{random.randrange(3):064x}" for _ in range(random.randrange(3))]
    return {"address": address_hex(random.choice(EVERYONE)), "storageKeys": keys}


def _authorization(key, chain_id, address, nonce):
    signed = crypto.keccak256(b"\x05" + rlp.encode([chain_id, address.to_bytes(20), nonce]))
    signature = key.sign_recoverable(signed, hasher=None)
    r, s, v = (f"0x{part.hex()}" for part in (signature[:32], signature[32:64], signature[64:]))
    fields = {"chainId": hex(chain_id), "address": address_hex(address), "nonce": hex(nonce)}
    return fields | {"r": r, "s": s, "v": v, "yParity": v}
