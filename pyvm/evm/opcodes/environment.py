"""What a frame can learn about its own call, and about other accounts."""

from pyvm.errors import OutOfBounds
from pyvm.evm.frame import Frame
from pyvm.evm.gas import charge_account_access, charge_copy
from pyvm.evm.opcodes.record import opcode
from pyvm.evm.words import ADDRESS_MASK, Word, padded

ACCOUNT_ACCESS = "{cold_account_gas} for a cold account or {warm_gas} for a warm one"
COPYING = "3 for each word copied, and memory growth"


def copy_to_memory(frame: Frame, destination: int, source: bytes, offset: int, size: int) -> None:
    charge_copy(frame, size)
    frame.expand(destination, size)
    frame.write(destination, padded(source, offset, size))


@opcode(0x30, gas=2, inline=True, says="this account is {result:address}")
def address(frame: Frame) -> Word:
    """The account whose storage and balance this frame uses."""
    return frame.message.address


@opcode(
    0x31,
    gas=20,
    plus=ACCOUNT_ACCESS,
    says="{account:address} has {result:wei}",
)
def balance(frame: Frame, account: Word) -> Word:
    """An account's balance in wei."""
    charge_account_access(frame, account & ADDRESS_MASK)
    return frame.state.balance(account & ADDRESS_MASK)


@opcode(0x32, gas=2, inline=True, says="the transaction came from {result:address}")
def origin(frame: Frame) -> Word:
    """The account that sent the transaction."""
    return frame.env.origin


@opcode(0x33, gas=2, inline=True, says="the caller is {result:address}")
def caller(frame: Frame) -> Word:
    """The account that made this call."""
    return frame.message.caller


@opcode(0x34, gas=2, inline=True, says="the call came with {result:wei}")
def callvalue(frame: Frame) -> Word:
    """The wei sent with this call."""
    return frame.message.value


@opcode(0x35, gas=3, inline=True, says="the word at {offset} in calldata is {result:hex}")
def calldataload(frame: Frame, offset: Word) -> Word:
    """A word of calldata. Past its end come zeros."""
    return int.from_bytes(frame.message.data[offset : offset + 32].ljust(32, b"\0"))


@opcode(0x36, gas=2, inline=True, says="calldata has {result:bytes}")
def calldatasize(frame: Frame) -> Word:
    """The length of calldata in bytes."""
    return len(frame.message.data)


@opcode(
    0x37,
    gas=3,
    plus=COPYING,
    writes=("destination", "size"),
    says="copy {size:bytes} from {offset} in calldata to {destination:hex} in memory",
)
def calldatacopy(frame: Frame, destination: Word, offset: Word, size: Word) -> None:
    """Copy calldata into memory. Past its end come zeros."""
    copy_to_memory(frame, destination, frame.message.data, offset, size)


@opcode(0x38, gas=2, inline=True, says="the running code has {result:bytes}")
def codesize(frame: Frame) -> Word:
    """The length of the running code in bytes."""
    return len(frame.message.code)


@opcode(
    0x39,
    gas=3,
    plus=COPYING,
    writes=("destination", "size"),
    says="copy {size:bytes} from {offset:hex} in the code to {destination:hex} in memory",
)
def codecopy(frame: Frame, destination: Word, offset: Word, size: Word) -> None:
    """Copy the running code into memory. Past its end come zeros."""
    copy_to_memory(frame, destination, frame.message.code, offset, size)


@opcode(0x3A, gas=2, inline=True, says="a unit of gas costs {result:wei}")
def gasprice(frame: Frame) -> Word:
    """What the transaction pays for a unit of gas, in wei."""
    return frame.env.gas_price


@opcode(0x3B, gas=20, plus=ACCOUNT_ACCESS, says="{account:address} has {result:bytes} of code")
def extcodesize(frame: Frame, account: Word) -> Word:
    """The length of an account's code. It is zero while a constructor runs."""
    charge_account_access(frame, account & ADDRESS_MASK)
    return len(frame.state.code(account & ADDRESS_MASK))


@opcode(
    0x3C,
    gas=20,
    plus=f"{COPYING}; {ACCOUNT_ACCESS}",
    writes=("destination", "size"),
    says="copy {size:bytes} from {offset:hex} in the code of {account:address} "
    "to {destination:hex} in memory",
)
def extcodecopy(frame: Frame, account: Word, destination: Word, offset: Word, size: Word) -> None:
    """Copy an account's code into memory. Past its end come zeros."""
    charge_account_access(frame, account & ADDRESS_MASK)
    copy_to_memory(frame, destination, frame.state.code(account & ADDRESS_MASK), offset, size)


@opcode(0x3D, gas=2, since="byzantium", inline=True, says="the last call gave {result:bytes}")
def returndatasize(frame: Frame) -> Word:
    """The length of what the last call returned or reverted with."""
    return len(frame.return_data)


@opcode(
    0x3E,
    gas=3,
    since="byzantium",
    plus=COPYING,
    fails="The range passes the end of the return data.",
    writes=("destination", "size"),
    says="copy {size:bytes} from {offset} in return data to {destination:hex} in memory",
)
def returndatacopy(frame: Frame, destination: Word, offset: Word, size: Word) -> None:
    """Copy the last call's output into memory. Unlike the other copies, it does not pad."""
    if offset + size > len(frame.return_data):
        raise OutOfBounds(
            f"reads up to byte {offset + size:,}, but return data has {len(frame.return_data):,}"
        )
    copy_to_memory(frame, destination, frame.return_data, offset, size)


@opcode(
    0x3F,
    gas=400,
    since="constantinople",
    plus=ACCOUNT_ACCESS,
    says="the code hash of {account:address} is {result:hex}",
)
def extcodehash(frame: Frame, account: Word) -> Word:
    """The hash of an account's code, or zero if the account is empty."""
    account &= ADDRESS_MASK
    charge_account_access(frame, account)
    return 0 if frame.state.is_empty(account) else frame.state.code_hash(account)


@opcode(0x47, gas=5, since="istanbul", inline=True, says="this account has {result:wei}")
def selfbalance(frame: Frame) -> Word:
    """This account's balance in wei, cheaper than BALANCE."""
    return frame.state.balance(frame.message.address)


@opcode(0x49, gas=3, since="cancun", says="the hash of blob {index} is {result:hex}")
def blobhash(frame: Frame, index: Word) -> Word:
    """The versioned hash of one of the transaction's blobs, or zero if there is no such blob."""
    hashes = frame.env.blob_hashes
    return hashes[index] if index < len(hashes) else 0
