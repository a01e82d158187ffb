"""Code that hands its calls on to other code, and where it finds that."""

import re
from collections.abc import Callable, Container
from dataclasses import dataclass

from pyvm.evm.words import Address, Word

_DELEGATION = re.compile(rb"\xef\x01\x00(.{20})", re.DOTALL)
_CLONE = re.compile(rb".{0,60}?\x73(.{20})\x5a\xf4", re.DOTALL)  # PUSH20, GAS, DELEGATECALL
_EIP_1167 = bytes.fromhex("363d3d373d3d3d363d73")
_SAFE_GETTER = 0xA619486E << 224  # masterCopy()
_SLOTS = {
    0x360894A13BA1A3210667C828492DB98DCA3E2076CC3735A920A3CA505D382BBC: "EIP-1967 proxy",
    0xA3F0AD74E5423AEBFD80D3EF4346578335A9A72AEAEE59FF6CB3582B35133D50: "EIP-1967 beacon proxy",
    0xC5F16F0FCC639FA48A6947836D9850F504798523BF8C9A3A87D5876CF622BCF7: "EIP-1822 proxy",
    0x7050C9E0F4CA769C69BD3A8EF740BC37934F8E2C036E5A723FD8EE048ED3F8C3: "ZeppelinOS proxy",
}


@dataclass(frozen=True)
class Proxy:
    kind: str
    target: Address | None  # for a beacon proxy, the beacon
    slot: Word | None = None  # where the target is stored, if it is not in the code

    def describe(self, name_address: Callable[[Address], str]) -> str:
        if self.slot is None:
            return f"{self.kind} to {name_address(self.target or 0)}"
        if self.target is None:
            return f"Probably {self.kind} code. Its target is in slot {self.slot:#x}, empty here"
        return f"Probably {self.kind} code, to {name_address(self.target)} (slot {self.slot:#x})"


def find_proxy(
    code: bytes, words: Container[int], storage: Callable[[Word], Word | None]
) -> Proxy | None:
    """`words` are the code's constants. An upgradeable implementation holds the same slots."""
    if delegation := _DELEGATION.fullmatch(code):
        return Proxy("EIP-7702 delegation", int.from_bytes(delegation[1]))
    if clone := _CLONE.match(code):
        kind = "EIP-1167 minimal proxy" if code.startswith(_EIP_1167) else "minimal proxy"
        return Proxy(kind, int.from_bytes(clone[1]))
    slots = {slot: kind for slot, kind in _SLOTS.items() if slot in words}
    if _SAFE_GETTER.to_bytes(32) in code:
        slots[0] = "Safe proxy"
    found = [Proxy(kind, storage(slot) or None, slot) for slot, kind in slots.items()]
    return next((one for one in found if one.target), None) or next(iter(found), None)
