"""Logs: what Solidity calls events. Code can write them but never read them."""

from collections.abc import Callable

from pyvm.evm.frame import Frame
from pyvm.evm.opcodes.record import Body, opcode
from pyvm.evm.opcodes.storage import IN_STATIC_CALL
from pyvm.evm.state import Log
from pyvm.evm.words import Word


def log_opcode(topics: int) -> Callable[[Body], Body]:
    listed = ", ".join(f"{{topic{number}:hex}}" for number in range(topics))
    return opcode(
        0xA0 + topics,
        gas=375 + 375 * topics,
        plus="8 for each byte of data, and memory growth",
        fails=IN_STATIC_CALL,
        reads=("offset", "size"),
        says="log {size:bytes} from {offset:hex} in memory" + (listed and f", under {listed}"),
    )


def emit(frame: Frame, offset: int, size: int, *topics: Word) -> None:
    frame.charge(8 * size, "bytes logged")
    frame.require_writable()
    frame.state.add_log(Log(frame.message.address, topics, frame.read(offset, size)))


@log_opcode(0)
def log0(frame: Frame, offset: Word, size: Word) -> None:
    """Log a range of memory, with no topic."""
    emit(frame, offset, size)


@log_opcode(1)
def log1(frame: Frame, offset: Word, size: Word, topic0: Word) -> None:
    """Log a range of memory, with one topic to search it by."""
    emit(frame, offset, size, topic0)


@log_opcode(2)
def log2(frame: Frame, offset: Word, size: Word, topic0: Word, topic1: Word) -> None:
    """Log a range of memory, with two topics to search it by."""
    emit(frame, offset, size, topic0, topic1)


@log_opcode(3)
def log3(frame: Frame, offset: Word, size: Word, topic0: Word, topic1: Word, topic2: Word) -> None:
    """Log a range of memory, with three topics to search it by."""
    emit(frame, offset, size, topic0, topic1, topic2)


@log_opcode(4)
def log4(
    frame: Frame, offset: Word, size: Word, topic0: Word, topic1: Word, topic2: Word, topic3: Word
) -> None:
    """Log a range of memory, with four topics to search it by."""
    emit(frame, offset, size, topic0, topic1, topic2, topic3)
