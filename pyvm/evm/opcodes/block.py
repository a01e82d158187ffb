"""What code can learn about the block that it runs in."""

from pyvm.evm.frame import Frame
from pyvm.evm.opcodes.record import opcode
from pyvm.evm.words import Word


@opcode(0x40, gas=20, says="the hash of block {number} is {result:hex}")
def blockhash(frame: Frame, number: Word) -> Word:
    """The hash of one of the 256 blocks before this one, or else zero."""
    block = frame.env.block
    return block.hashes.get(number, 0) if block.number - 256 <= number < block.number else 0


@opcode(0x41, gas=2, inline=True, says="this block's fees go to {result:address}")
def coinbase(frame: Frame) -> Word:
    """The account that receives this block's fees."""
    return frame.env.block.coinbase


@opcode(0x42, gas=2, inline=True, says="this block's time is {result}")
def timestamp(frame: Frame) -> Word:
    """This block's time, in seconds since 1970."""
    return frame.env.block.timestamp


@opcode(0x43, gas=2, inline=True, says="this is block {result}")
def number(frame: Frame) -> Word:
    """This block's number."""
    return frame.env.block.number


@opcode(0x44, gas=2, inline=True, formerly=("DIFFICULTY", "paris"), says="it is {result:hex}")
def prevrandao(frame: Frame) -> Word:
    """The beacon chain's random value. Before Paris, the block's difficulty."""
    return frame.env.block.prev_randao


@opcode(0x45, gas=2, inline=True, says="this block may use {result} gas")
def gaslimit(frame: Frame) -> Word:
    """The most gas that this block's transactions may use together."""
    return frame.env.block.gas_limit


@opcode(0x46, gas=2, since="istanbul", inline=True, says="this is chain {result}")
def chainid(frame: Frame) -> Word:
    """The chain's number: 1 for mainnet."""
    return frame.env.block.chain_id


@opcode(0x48, gas=2, since="london", inline=True, says="the base fee is {result:wei}")
def basefee(frame: Frame) -> Word:
    """The wei that this block burns for each unit of gas."""
    return frame.env.block.base_fee


@opcode(0x4A, gas=2, since="cancun", inline=True, says="the blob base fee is {result:wei}")
def blobbasefee(frame: Frame) -> Word:
    """The wei that this block burns for each unit of blob gas."""
    return frame.env.block.blob_base_fee


@opcode(0x4B, gas=2, since="amsterdam", inline=True, says="this block is in slot {result}")
def slotnum(frame: Frame) -> Word:
    """The number of the beacon chain's 12-second slot that holds this block."""
    return frame.env.block.slot_number
