"""An Ethereum Virtual Machine to read, run and step through.

The names in `__all__` are the whole public interface, and keep working from release to release.
Every module in the package is private, and may change in any release.
"""

from pyvm import assembly
from pyvm.assembly import Instruction
from pyvm.debug.debugger import Debugger, run
from pyvm.debug.replay import replay
from pyvm.debug.results import Result, Step
from pyvm.errors import InputError
from pyvm.evm.forks import DEFAULT_FORK
from pyvm.formats.pastes import read_code

__all__ = [
    "Debugger",
    "InputError",
    "Instruction",
    "Result",
    "Step",
    "assemble",
    "disassemble",
    "replay",
    "run",
]


def assemble(text: str, *, fork: str = DEFAULT_FORK) -> bytes:
    """The bytes of mnemonics, or of code in any other pasted form."""
    return read_code(text, fork=fork).code


def disassemble(code: bytes | str, *, fork: str = DEFAULT_FORK) -> list[Instruction]:
    """The instructions of bytes, or of code in any pasted form."""
    return assembly.disassemble(read_code(code, fork=fork).code, fork=fork)
