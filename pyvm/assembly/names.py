"""The names that instructions go by, here and in other tools."""

import re

from pyvm.assembly.text import shown
from pyvm.evm.opcodes import BY_NAME

PUSH0 = BY_NAME["PUSH0"].byte
JUMPDEST = BY_NAME["JUMPDEST"].byte
JUMPS = (BY_NAME["JUMP"].byte, BY_NAME["JUMPI"].byte)

# No fork has these. Compilers and clients that know of later plans print them for
# bytes of data, so their listings need them. Each has its byte, and its operand's width.
PLANNED = {
    "DATALOAD": (0xD0, 0),
    "DATALOADN": (0xD1, 2),
    "DATASIZE": (0xD2, 0),
    "DATACOPY": (0xD3, 0),
    "RJUMP": (0xE0, 2),
    "RJUMPI": (0xE1, 2),
    "RJUMPV": (0xE2, 0),
    "CALLF": (0xE3, 2),
    "RETF": (0xE4, 0),
    "JUMPF": (0xE5, 2),
    "EOFCREATE": (0xEC, 1),
    "TXCREATE": (0xED, 0),
    "RETURNCONTRACT": (0xEE, 1),
    "RETURNDATALOAD": (0xF7, 0),
    "EXTCALL": (0xF8, 0),
    "EXTDELEGATECALL": (0xF9, 0),
    "EXTSTATICCALL": (0xFB, 0),
}
_OTHER_NAMES = {"GETPC": "PC", "RANDOM": "PREVRANDAO", "KECCAK": "KECCAK256"}

BYTE_OF = {name: opcode.byte for name, opcode in BY_NAME.items()}
BYTE_OF |= {other: BYTE_OF[name] for other, name in _OTHER_NAMES.items()}

_FAMILIES = {
    "PUSH": "the widest is PUSH32",
    "DUP": "they go from DUP1 to DUP16, and from Amsterdam DUPN goes on",
    "SWAP": "they go from SWAP1 to SWAP16, and from Amsterdam SWAPN goes on",
    "LOG": "they go from LOG0 to LOG4",
}


def push_width(byte: int) -> int:
    """How many bytes of operand follow this one. It is the same in every fork."""
    return byte - PUSH0 if PUSH0 < byte <= PUSH0 + 32 else 0


def no_such_instruction(word: str) -> str:
    name = word.upper()
    family = re.fullmatch(r"(PUSH|DUP|SWAP|LOG)[0-9]*", name)
    if family:
        return f"there is no {shown(name)}; {_FAMILIES[family[1]]}"
    if "(" in word:
        return f"{shown(word)} looks like Yul; in mnemonics, push the arguments first"
    from difflib import get_close_matches

    close = get_close_matches(name[:40], BY_NAME, n=1, cutoff=0.75)
    return f"{shown(word)} is not an instruction" + (f" (perhaps {close[0]})" if close else "")
