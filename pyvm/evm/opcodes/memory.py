"""Memory: bytes that start as zeros, grow when touched, and last as long as the frame."""

from struct import Struct

from pyvm.evm.frame import Frame
from pyvm.evm.gas import charge_copy
from pyvm.evm.opcodes.record import opcode
from pyvm.evm.words import Word

# Speed beats clarity here: these take about half the time of slicing a bytearray.
read_32_bytes = Struct("32s").unpack_from
write_32_bytes = Struct("32s").pack_into


@opcode(
    0x51,
    gas=3,
    plus="memory growth",
    reads=("offset", 32),
    inline=True,
    says="the word at {offset:hex} in memory is {result}",
)
def mload(frame: Frame, offset: Word) -> Word:
    """Read 32 bytes of memory as a word."""
    if offset > frame.last_word:
        frame.expand(offset, 32)
    return int.from_bytes(*read_32_bytes(frame.memory, offset))


@opcode(
    0x52,
    gas=3,
    plus="memory growth",
    writes=("offset", 32),
    inline=True,
    says="write {value} as 32 bytes at {offset:hex} in memory",
)
def mstore(frame: Frame, offset: Word, value: Word) -> None:
    """Write a word to memory as 32 bytes, highest first."""
    if offset > frame.last_word:
        frame.expand(offset, 32)
    write_32_bytes(frame.memory, offset, value.to_bytes(32))


@opcode(
    0x53,
    gas=3,
    plus="memory growth",
    writes=("offset", 1),
    inline=True,
    says="write the lowest byte of {value:hex} at {offset:hex} in memory",
)
def mstore8(frame: Frame, offset: Word, value: Word) -> None:
    """Write a word's lowest byte to memory."""
    if offset > frame.last_word:
        frame.expand(offset, 1)
    frame.memory[offset] = value & 0xFF


@opcode(0x59, gas=2, inline=True, says="memory has grown to {result:bytes}")
def msize(frame: Frame) -> Word:
    """The size of memory in bytes: always a whole number of words."""
    return len(frame.memory)


@opcode(
    0x5E,
    gas=3,
    since="cancun",
    plus="3 for each word copied, and memory growth",
    reads=("offset", "size"),
    writes=("destination", "size"),
    says="copy {size:bytes} from {offset:hex} to {destination:hex} in memory",
)
def mcopy(frame: Frame, destination: Word, offset: Word, size: Word) -> None:
    """Copy within memory. The two ranges may overlap."""
    charge_copy(frame, size)
    frame.expand(max(destination, offset), size)
    frame.write(destination, frame.read(offset, size))
