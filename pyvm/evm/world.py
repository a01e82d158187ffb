"""The accounts between transactions, and how one transaction's changes are laid over them."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from pyvm.evm.environment import Account, World
from pyvm.evm.words import Address, Word

# What each changed account has become: None if it is gone. Its `storage` holds only the slots
# that were written, and a cleared one holds zero.
Changes = Mapping[Address, Account | None]


def changed(world: World, changes: Changes) -> World:
    """A new world, in time proportional to the changes. The old one stays as it was."""
    return _Version(world, changes)


def detached(world: World) -> tuple[World, int]:
    """The same accounts, in a world whose future no earlier one holds; and the copy's size."""
    if not isinstance(world, _Version):
        return world, 0
    copy = _Version(world._start, {})
    for address, entry in world._table().items():
        copy._entries[address] = entry and _Entry(entry.account, dict(entry.written))
    return copy, sum(1 + len(entry.written) for entry in copy._entries.values() if entry)


class _Entry(NamedTuple):
    account: Account  # its storage is the starting world's
    written: dict[Word, Word]


_ABSENT = object()
_Write = tuple[dict[int, Any], int, object]  # a table, a key, and a value or _ABSENT


class _Version(Mapping[Address, Account]):
    """All worlds that descend from one share a table of what has changed since.

    The table is right for one of them, the one last used. Each other knows a neighbour nearer to
    that one, and the writes that turn the neighbour into itself. So a look-up never goes through
    the history, and history that nobody holds is freed. (This is Baker's shallow binding.)
    """

    def __init__(self, world: World, changes: Changes) -> None:
        previous = world if isinstance(world, _Version) else None
        self._start: World = previous._start if previous is not None else world
        self._entries: dict[Address, _Entry | None] = {} if previous is None else previous._table()
        self._neighbour: tuple[_Version, list[_Write]] | None = None

        writes: list[_Write] = []
        for address, account in changes.items():
            entry = None
            if account is not None:
                old, written = self._entry(address) or _Entry(Account(), {})
                kept = Account(account.balance, account.nonce, account.code, old.storage)
                entry = _Entry(kept, written)
                writes += [(written, key, value) for key, value in account.storage.items()]
            writes.append((self._entries, address, entry))
        undo = _apply(writes)
        if previous is not None:
            previous._neighbour = (self, undo)

    def __getitem__(self, address: Address) -> Account:
        if address not in self._table():
            return self._start[address]
        entry = self._entries[address]
        if entry is None:
            raise KeyError(address)
        account = entry.account
        return Account(account.balance, account.nonce, account.code, _Storage(self, entry))

    def __iter__(self) -> Iterator[Address]:
        known = dict.fromkeys(self._start, True) | self._table()
        return iter([address for address, exists in known.items() if exists])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _entry(self, address: Address) -> _Entry | None:
        if address in self._entries:
            return self._entries[address]
        account = self._start.get(address)
        return None if account is None else _Entry(account, {})

    def _table(self) -> dict[Address, _Entry | None]:
        """The shared table, made right for this world."""
        path, version = [], self
        while version._neighbour is not None:
            path.append((version, *version._neighbour))
            version = version._neighbour[0]
        for version, neighbour, writes in reversed(path):
            version._neighbour, neighbour._neighbour = None, (version, _apply(writes))
        return self._entries


class _Storage(Mapping[Word, Word]):
    """One account's slots in one world. As in any account, those that hold zero are absent."""

    def __init__(self, world: _Version, entry: _Entry) -> None:
        self._world = world
        self._start, self._written = entry.account.storage, entry.written

    def __getitem__(self, key: Word) -> Word:
        self._world._table()
        value = self._written[key] if key in self._written else self._start[key]
        if not value:
            raise KeyError(key)
        return value

    def __iter__(self) -> Iterator[Word]:
        self._world._table()
        return iter([key for key, value in {**self._start, **self._written}.items() if value])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return repr(dict(self))


def _apply(writes: list[_Write]) -> list[_Write]:
    """Make writes, each to another place, and give those that undo them."""
    undo: list[_Write] = [(table, key, table.get(key, _ABSENT)) for table, key, _ in writes]
    for table, key, value in writes:
        if value is _ABSENT:
            del table[key]
        else:
            table[key] = value
    return undo
