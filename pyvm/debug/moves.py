"""Every way in which a debugger can be asked to move."""

from typing import Literal, TypeAlias, TypedDict


class PlainMove(TypedDict):
    """`continue` and `reverse` go to the next breakpoint, or else to the end or the start."""

    to: Literal["step", "back", "over", "out", "end", "line", "lineBack", "continue", "reverse"]


class ToPosition(TypedDict):
    to: Literal["position"]
    position: int


class ToPc(TypedDict):
    """The next run of this pc in the current code, or else its first."""

    to: Literal["pc"]
    pc: int


class ToStackOrigin(TypedDict):
    """An origin is the step that produced a value."""

    to: Literal["stackOrigin"]
    index: int


class ToMemoryOrigin(TypedDict):
    to: Literal["memoryOrigin"]
    offset: int


class ToSlotOrigin(TypedDict):
    to: Literal["slotOrigin"]
    address: str
    slot: str
    transient: bool


Move: TypeAlias = PlainMove | ToPosition | ToPc | ToStackOrigin | ToMemoryOrigin | ToSlotOrigin
