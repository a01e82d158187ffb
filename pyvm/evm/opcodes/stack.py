"""Stack shuffles. They have no body: the step moves the words, the translator renames them."""

from pyvm.evm.opcodes.record import DUP, POP, PUSH, SWAP, Opcode, register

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
