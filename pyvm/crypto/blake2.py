"""BLAKE2b's compression function (RFC 7693), for the page, whose library fixes the rounds."""

from struct import pack, unpack

_LANE = (1 << 64) - 1
_INITIAL = (
    *(0x6A09E667F3BCC908, 0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B, 0xA54FF53A5F1D36F1),
    *(0x510E527FADE682D1, 0x9B05688C2B3E6C1F, 0x1F83D9ABFB41BD6B, 0x5BE0CD19137E2179),
)
# The order in which each of ten rounds takes the message's 16 lanes, one hex digit for each.
_ORDERS = (
    *("0123456789abcdef", "ea489fd61c02b753", "b8c052fdae367194", "7931dcbe265a40f8"),
    *("905724afe1bc683d", "2c6a0b834d75fe19", "c51fed4a0763928b", "db7ec13950f4862a"),
    *("6fe9b308c2d714a5", "a2847615fb9e3cd0"),
)
# The working state is a 4 by 4 grid. A round mixes its columns and then its diagonals.
_LINES = (
    *((0, 4, 8, 12), (1, 5, 9, 13), (2, 6, 10, 14), (3, 7, 11, 15)),
    *((0, 5, 10, 15), (1, 6, 11, 12), (2, 7, 8, 13), (3, 4, 9, 14)),
)


def compress(rounds: int, block: bytes, final: bool) -> bytes:
    lanes = unpack("<26Q", block)
    state, message, offset = lanes[:8], lanes[8:24], lanes[24:]
    grid = [*state, *_INITIAL]
    grid[12] ^= offset[0]
    grid[13] ^= offset[1]
    grid[14] ^= _LANE * final
    _mix(grid, message, rounds)
    return pack("<8Q", *(state[i] ^ grid[i] ^ grid[i + 8] for i in range(8)))


def _mix(grid: list[int], message: tuple[int, ...], rounds: int) -> None:
    shuffles = ([message[int(digit, 16)] for digit in order] for order in _ORDERS)
    schedule = [list(zip(_LINES, lanes[::2], lanes[1::2], strict=True)) for lanes in shuffles]
    for number in range(rounds):
        # The rotations are written out: a helper would double the time.
        for (i, j, k, m), x, y in schedule[number % 10]:
            a = (grid[i] + grid[j] + x) & _LANE
            d = grid[m] ^ a
            d = (d >> 32 | d << 32) & _LANE
            c = (grid[k] + d) & _LANE
            b = grid[j] ^ c
            b = (b >> 24 | b << 40) & _LANE
            grid[i] = a = (a + b + y) & _LANE
            d ^= a
            grid[m] = d = (d >> 16 | d << 48) & _LANE
            grid[k] = c = (c + d) & _LANE
            b ^= c
            grid[j] = (b >> 63 | b << 1) & _LANE
