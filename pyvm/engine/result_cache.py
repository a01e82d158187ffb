"""Remembers slow results, failures too, within a bound in bytes."""

from collections import OrderedDict
from collections.abc import Callable, Hashable

from pyvm.errors import PrecompileFailure

_ENTRY_BYTES = 400  # what Python spends on an entry besides its input and output


class ResultCache:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.size = 0
        # An output or a failure's text, and its weight; the least recently used comes first.
        self._entries: OrderedDict[Hashable, tuple[bytes | str, int]] = OrderedDict()

    def get(self, key: Hashable, key_size: int, compute: Callable[[], bytes]) -> bytes:
        if key in self._entries:
            self._entries.move_to_end(key)
            result = self._entries[key][0]
        else:
            try:
                result = compute()
            except PrecompileFailure as failure:
                result = str(failure)
            self._keep(key, result, key_size + len(result) + _ENTRY_BYTES)
        if isinstance(result, str):
            raise PrecompileFailure(result)
        return result

    def _keep(self, key: Hashable, result: bytes | str, weight: int) -> None:
        if weight > self.capacity:
            return
        self._entries[key] = result, weight
        self.size += weight
        while self.size > self.capacity:
            _, (_, freed) = self._entries.popitem(last=False)
            self.size -= freed
