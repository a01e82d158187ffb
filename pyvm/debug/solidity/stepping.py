"""Finds the next statement or the last, by way of the functions that are called or over them."""

from collections.abc import Callable, Sequence

from pyvm.debug.moves import Stride
from pyvm.debug.solidity.run import SourceRun
from pyvm.debug.solidity.visits import Visit
from pyvm.debug.timeline.search import Search

_CONSOLES = ("console", "console2", "safeconsole")  # the libraries of Hardhat and forge-std


def find_step(run: SourceRun, position: int, stride: Stride, is_back: bool) -> Search:
    follower = yield from run.reach(position)
    origin = follower.visit_at(position)
    first, edge = follower, position
    while True:
        fits = _test(origin, stride, is_back, is_comparable=follower is first)
        visits, start = follower.history.visits, follower.history.index_at(edge)
        for index in range(start, -1, -1) if is_back else range(start, len(visits)):
            visit = visits[index]
            if is_back and visit.position < follower.settled:
                break
            is_beyond = visit.position < position if is_back else visit.position > position
            if is_beyond and fits(visit) and (stride == "out" or not _is_printing(visits, index)):
                return visit.position
            if not index % 4_096:
                yield
        if follower.settled == 0 if is_back else follower.is_done:
            return None
        edge = follower.settled - 1 if is_back else follower.position
        follower = yield from run.reach(edge)
        if not is_back and not follower.covers(edge):
            return None  # a limit of the product ends the run here


def _is_printing(visits: Sequence[Visit], index: int) -> bool:
    """Whether it is inside `console.log`, or only comes back from there."""
    function = visits[index - (index > 0 and visits[index].returns)].activation.function
    return function is not None and function.owner in _CONSOLES


def _test(
    origin: Visit, stride: Stride, is_back: bool, is_comparable: bool
) -> Callable[[Visit], bool]:
    own = origin.activation

    def deeper_by(visit: Visit) -> int:
        other = visit.activation
        if is_comparable:
            return other.level - own.level
        # Two windows on a long run know different callers, so their levels say nothing.
        if other.depth == own.depth and other.function is own.function:
            return 0
        return other.depth - own.depth or visit.height - origin.height or 1

    match stride:
        case "line":
            return lambda visit: visit.returns or (visit.begins and not visit.repeats_line)
        case "into":
            return lambda visit: visit.begins
        case "over":  # the body that a modifier leads into is less deep than the modifier
            return lambda visit: visit.begins and deeper_by(visit) <= 0
        case "out":
            return lambda visit: deeper_by(visit) < 0 and (visit.begins or not is_back)
