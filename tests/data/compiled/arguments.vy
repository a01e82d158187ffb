# pragma version ^0.4.0

stored: uint256


@external
def narrow(a: bool, b: uint8, c: uint256, d: address, e: uint128):
    self.stored = c >> 8


@external
def signed(a: int128, b: int8, c: bytes4, d: bytes20):
    self.stored = 1


@external
def lists(a: DynArray[uint256, 4], b: DynArray[address, 3], c: bool):
    self.stored = len(a) + len(b)


@external
def blobs(a: address, b: Bytes[100], c: uint16):
    self.stored = len(b)


@external
def shifts(a: uint256, b: uint256):
    assert a >> 160 == 0
    self.stored = b >> 1


@external
def unused(a: address, b: uint256):
    self.stored = 2
