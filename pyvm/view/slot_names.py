"""Names a slot from solc's storage layout: "balanceOf[0x…]", "pools[3].fee"."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from pyvm.sentences import short_hex
from pyvm.words import Word, address_hex, signed

Preimages = Callable[[Word], tuple[bytes, int] | None]
Found = Iterator[tuple[str, Mapping[str, Any]]]  # each name, with its type


def slot_name(layout: Mapping[str, Any], slot: Word, preimage: Preimages) -> str | None:
    """Variables that are packed into one slot are all named."""
    try:
        found = _Layout(layout, preimage).at(slot)
        return ", ".join(name.removeprefix(".") for name, _ in found) or None
    except (LookupError, TypeError, ValueError, ArithmeticError, AttributeError, RecursionError):
        return None  # the layout came from a file, and a wrong one costs only the names


class _Layout:
    def __init__(self, layout: Mapping[str, Any], preimage: Preimages) -> None:
        self._variables, self._types = layout["storage"], layout["types"]
        self._preimage = preimage

    def at(self, slot: Word) -> Found:
        hashed = self._preimage(slot)
        if hashed is None or len(hashed[0]) < 32:
            yield from self._members("", self._variables, slot)
            return
        data, offset = hashed
        key, parent = data[:-32], int.from_bytes(data[-32:])
        for name, kind in self.at(parent):
            if kind["encoding"] == "mapping":
                entry = f"{name}[{_key(key, self._types[kind['key']]['label'])}]"
                yield from self._within(entry, self._types[kind["value"]], offset)
            elif kind["encoding"] == "dynamic_array":
                yield from self._element(name.removesuffix(".length"), kind, offset)
            elif kind["encoding"] == "bytes":
                yield f"{name} (from byte {32 * offset})", {"encoding": "inplace"}

    def _members(self, name: str, members: list[Any], offset: int) -> Found:
        for member in members:
            inner = offset - int(member["slot"])
            yield from self._within(f"{name}.{member['label']}", self._types[member["type"]], inner)

    def _within(self, name: str, kind: Mapping[str, Any], offset: int) -> Found:
        if not 0 <= 32 * offset < int(kind["numberOfBytes"]):
            return
        if "members" in kind:
            yield from self._members(name, kind["members"], offset)
        elif kind["encoding"] == "dynamic_array":
            yield f"{name}.length", kind
        elif "base" in kind:
            yield from self._element(name, kind, offset)
        else:
            yield name, kind

    def _element(self, name: str, array: Mapping[str, Any], offset: int) -> Found:
        element = self._types[array["base"]]
        size = int(element["numberOfBytes"])
        if size <= 16:
            each = 32 // size
            yield f"{name}[{offset * each}…{offset * each + each - 1}]", element
        else:
            index, inner = divmod(offset, (size + 31) // 32)
            yield from self._within(f"{name}[{index}]", element, inner)


def _key(key: bytes, label: str) -> str:
    number = int.from_bytes(key)
    if label == "string":
        return f'"{key.decode(errors="replace")}"'
    if label.startswith(("address", "contract")):
        return f"{address_hex(number)[:6]}…{address_hex(number)[-4:]}"
    if label.startswith("bytes"):
        data = key[: int(label[5:] or len(key))].hex()
        return f"0x{data}" if len(data) <= 16 else f"0x{data[:6]}…{data[-4:]}"
    if label == "bool":
        return str(bool(number)).lower()
    if label.startswith("int"):
        return str(signed(number))
    return str(number) if number < 1 << 64 else short_hex(number)
