"""The two hashes by which a test states its result."""

from collections.abc import Iterable
from functools import lru_cache

import rlp  # type: ignore[import-untyped]
from trie.hexary import HexaryTrie

from pyvm import crypto
from pyvm.evm.environment import Account, World
from pyvm.evm.state import Log
from pyvm.evm.words import Word


def state_root(world: World) -> bytes:
    return _root((address.to_bytes(20), _encode(world[address])) for address in world)


def logs_hash(logs: list[Log]) -> bytes:
    entries = [
        [log.address.to_bytes(20), [topic.to_bytes(32) for topic in log.topics], log.data]
        for log in logs
    ]
    return crypto.keccak256(rlp.encode(entries))


def _encode(account: Account) -> bytes:
    storage = _storage_root(frozenset(account.storage.items()))
    return bytes(
        rlp.encode([account.nonce, account.balance, storage, crypto.keccak256(account.code)])
    )


@lru_cache(maxsize=256)  # the cases of a test leave most accounts alike
def _storage_root(slots: frozenset[tuple[Word, Word]]) -> bytes:
    return _root((key.to_bytes(32), rlp.encode(value)) for key, value in slots if value)


def _root(entries: Iterable[tuple[bytes, bytes]]) -> bytes:
    trie = HexaryTrie({})
    for key, value in entries:
        trie[crypto.keccak256(key)] = value
    return bytes(trie.root_hash)
