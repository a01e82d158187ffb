"""Stack shuffles. They have no body: the step moves the words, the translator renames them."""

from dataclasses import replace
from functools import cache

from pyvm.evm.opcodes.record import DUP, OPCODES, POP, PUSH, SWAP, Opcode, register

register(Opcode(0x50, "POP", POP, 2, "Drop the top word.", "drop {value}", inputs=("value",)))

register(Opcode(0x5F, "PUSH0", PUSH, 2, "Push zero.", "push 0", outputs=1, since="shanghai"))

for size in range(1, 33):
    register(
        Opcode(
            0x5F + size,
            f"PUSH{size}",
            PUSH,
            gas=3,
            summary=f"Push the next {f'{size} bytes' if size > 1 else 'byte'} of code as a word.",
            says="push {result}",
            outputs=1,
            immediate=size,
        )
    )

for depth in range(1, 17):
    register(
        Opcode(
            0x7F + depth,
            f"DUP{depth}",
            DUP,
            gas=3,
            summary=f"Push a copy of word {depth} of the stack, where the top is word 1.",
            says="copy {original} to the top",
            inputs=(*[""] * (depth - 1), "original"),
            outputs=depth + 1,
        )
    )
    register(
        Opcode(
            0x8F + depth,
            f"SWAP{depth}",
            SWAP,
            gas=3,
            summary=f"Exchange the top word with the one that is {depth} below it.",
            says="exchange {a} and {b}",
            inputs=("a", *[""] * (depth - 1), "b"),
            outputs=depth + 1,
        )
    )


# EIP-8024. No immediate may look like a JUMPDEST or a PUSH, so jumps land where they always did.


@cache
def dupn(immediate: int) -> Opcode | None:
    depth = (immediate + 145) % 256
    inputs = (*[""] * (depth - 1), "original")
    return None if 90 < immediate < 128 else _variant(0xE6, (depth,), inputs)


@cache
def swapn(immediate: int) -> Opcode | None:
    depth = (immediate + 145) % 256
    inputs = ("a", *[""] * (depth - 1), "b")
    return None if 90 < immediate < 128 else _variant(0xE7, (depth,), inputs)


@cache
def exchange(immediate: int) -> Opcode | None:
    high, low = divmod(immediate ^ 143, 16)
    n, m = (high + 1, low + 1) if high < low else (low + 1, 29 - high)
    inputs = (*[""] * n, "a", *[""] * (m - n - 1), "b")
    return None if 81 < immediate < 128 else _variant(0xE8, (n, m), inputs, swaps=n + 1)


def _variant(
    byte: int, operands: tuple[int, ...], inputs: tuple[str, ...], swaps: int = 1
) -> Opcode:
    base = OPCODES[byte]
    outputs = len(inputs) + (base.kind == DUP)
    return replace(
        base, variant=None, operands=operands, inputs=inputs, outputs=outputs, swaps=swaps
    )


register(
    Opcode(
        0xE6,
        "DUPN",
        DUP,
        gas=3,
        since="amsterdam",
        summary="DUPN n pushes a copy of word n of the stack, where the top is word 1. "
        "The next byte of code gives n, from 17 to 235.",
        says="copy {original} to the top",
        inputs=("", "original"),
        immediate=1,
        variant=dupn,
        takes="a depth from 17 to 235",
        fails="The next byte is from 0x5b to 0x7f.",
    )
)
register(
    Opcode(
        0xE7,
        "SWAPN",
        SWAP,
        gas=3,
        since="amsterdam",
        summary="SWAPN n exchanges the top word with the one that is n below it. "
        "The next byte of code gives n, from 17 to 235.",
        says="exchange {a} and {b}",
        inputs=("a", "", "b"),
        immediate=1,
        variant=swapn,
        takes="a depth from 17 to 235",
        fails="The next byte is from 0x5b to 0x7f.",
    )
)
register(
    Opcode(
        0xE8,
        "EXCHANGE",
        SWAP,
        gas=3,
        since="amsterdam",
        summary="EXCHANGE n m exchanges the words that are n and m below the top. "
        "The next byte of code gives both, where 1 ≤ n < m and n + m ≤ 30.",
        says="exchange {a} and {b}, below the top",
        inputs=("", "a", "", "b"),
        immediate=1,
        variant=exchange,
        takes="two depths from 1, the lesser first, that add up to 30 at most",
        fails="The next byte is from 0x52 to 0x7f.",
    )
)
