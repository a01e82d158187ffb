"""The seam to evmole: what it finds in runtime code, as plain data.

The page runs its npm package in a worker (web/src/features/outline/evmole.worker.ts), and the
command line its PyPI package in a process (evmole_process.py). Either is stopped at the limit.
"""

from typing import TypedDict

from pyvm.errors import LimitError

MOST_BYTES = 128 * 1024
MOST_SECONDS = 10


class FoundFunction(TypedDict):
    selector: str  # 8 hex digits
    pc: int
    arguments: str
    mutability: str


class FoundJump(TypedDict):
    to: int | None  # none if it could not be told
    path: list[int]  # the blocks that a computed destination was carried through


class FoundBlock(TypedDict):
    start: int
    last: int  # the pc of its last instruction
    jumps: list[FoundJump]  # falling through counts as one


def check_size(code: bytes) -> None:
    if len(code) > MOST_BYTES:
        raise LimitError(f"the code is past the limit of {MOST_BYTES // 1024} KiB for analysis")
