"""One entry of a call stack or a stack trace, as the public API gives it."""

from typing import NamedTuple

from pyvm.contracts.source.tracker import Activation
from pyvm.debug.source_maps import SourceMaps

_MOST_NAMED = 4


class _Fields(NamedTuple):
    contract: str | None  # whose code runs, or the library's that declares the function
    function: str | None  # or modifier; also "constructor", "<fallback>" and "<receive>"
    file: str | None
    line: int | None


class StackFrame(_Fields):
    """What is not known is None."""

    candidates: tuple[tuple[str | None, int], ...] = ()
    """Each other file and line at which it may be, likeliest first, if the code leaves a doubt."""
    is_guess: bool = False
    """Its line may be any other: the code is optimised or via IR, and too little is known."""

    @property
    def name(self) -> str:
        return ".".join(filter(None, (self.contract, self.function))) or "code with no source"

    @property
    def is_in_doubt(self) -> bool:
        return bool(self.candidates or self.is_guess)

    @property
    def place(self) -> str:
        """Its file and line, with any doubt about them."""
        others = f", or perhaps {', '.join(self.others)}" if self.candidates else ""
        return f"{self.file}:{self.line}{', a guess' * self.is_guess}{others}"

    @property
    def others(self) -> list[str]:
        """Its likeliest candidates, and how many more there are."""
        named = [f"{file}:{line}" for file, line in self.candidates]
        more = len(named) - _MOST_NAMED
        return named if more < 2 else [*named[:_MOST_NAMED], f"{more} more"]

    def __str__(self) -> str:
        return f"{self.name} ({self.place})" if self.line else self.name


def stack_frame(activation: Activation, sources: SourceMaps) -> StackFrame:
    site = activation.site
    file = sources.file_name(site) if site else None
    frame = StackFrame(
        activation.contract, activation.name, file, site.line if site and file else None
    )
    others = {(sources.file_name(one), one.line): None for one in activation.candidates}
    frame.candidates = tuple(one for one in others if one != frame[2:])
    frame.is_guess = activation.is_guess
    return frame
