"""An opcode is written once, as a function. This is the record that everything else reads.

Its parameters are its stack inputs, top first, after an optional `frame`. It returns its output,
or a Message or a Halt for the machine.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypedDict, TypeVar, Unpack

from pyvm.evm.forks import Fork
from pyvm.evm.frame import Halt, Message

Body = TypeVar("Body", bound=Callable[..., Any])

# How an engine runs an opcode. The first four call a body. Stack shuffles and jumps have none:
# each engine has a rule for them.
PURE, FRAME, SENDS, HALTS, PUSH, DUP, SWAP, POP, PC, JUMP, JUMPI, JUMPDEST = range(12)

# A range of memory: the name of the input that holds its offset, and its size or that one's name.
Span = tuple[str, str | int]


class Details(TypedDict, total=False):
    since: str
    plus: str
    fails: str
    reads: Span
    writes: Span
    inline: bool
    formerly: tuple[str, str]


@dataclass(frozen=True, eq=False)
class Opcode:
    byte: int
    name: str
    kind: int
    gas: int  # the fixed price, until a fork reprices it
    summary: str
    says: str  # a template for the sentence that explains a step
    inputs: tuple[str, ...] = ()
    outputs: int = 0
    body: Callable[..., Any] | None = None
    immediate: int = 0  # bytes of code that follow it
    # If its immediate byte picks what it does: the record for that byte, or None if it is invalid.
    variant: "Callable[[int], Opcode | None] | None" = None
    takes: str = ""  # the operands that pick a variant, in words
    operands: tuple[int, ...] = ()  # of such a variant, as its mnemonic gives them
    swaps: int = 1  # a SWAP exchanges its deepest input with this one; the top is 1
    since: str = "frontier"
    # For the reference: clauses parted by "; " on what it costs beyond the fixed price, and
    # sentences on how it can fail, beyond stack and gas. One is left out of a fork where a {field}
    # that it names is 0, None or False (True prints nothing),
    # or if it starts "from" or "before" a fork that rules it out.
    plus: str = ""
    fails: str = ""
    reads: Span | None = None
    writes: Span | None = None
    # It takes `frame`, but never looks at the gas, and charges at most once, before it changes
    # anything. So the translator need not settle the gas for it.
    inline: bool = False
    formerly: tuple[str, str] | None = None  # an earlier name, and the fork that ended it

    def price(self, fork: Fork) -> int:
        return fork.repriced.get(self.name, self.gas)

    def name_in(self, fork: Fork) -> str:
        if self.formerly and not fork.includes(self.formerly[1]):
            return self.formerly[0]
        return self.name


OPCODES: dict[int, Opcode] = {}


def register(record: Opcode) -> None:
    OPCODES[record.byte] = record


def opcode(byte: int, *, gas: int, says: str, **details: Unpack[Details]) -> Callable[[Body], Body]:
    def define(body: Body) -> Body:
        names = body.__code__.co_varnames[: body.__code__.co_argcount]
        returns = body.__annotations__["return"]
        takes_frame = names[:1] == ("frame",)
        register(
            Opcode(
                byte,
                name=body.__name__.rstrip("_").upper(),
                kind={Message: SENDS, Halt: HALTS}.get(returns, FRAME if takes_frame else PURE),
                gas=gas,
                summary=" ".join((body.__doc__ or "").split()),
                says=says,
                inputs=names[takes_frame:],
                outputs=int(returns in (int, Message)),
                body=body,
                **details,
            )
        )
        return body

    return define
