"""An Ethereum Virtual Machine to read, run and step through.

The names in `__all__` are the whole public interface, and keep working from release to release.
Every module in the package is private, and may change in any release.
"""

from pyvm.assembly import Instruction, disassemble
from pyvm.debugger import Debugger, run
from pyvm.errors import InputError
from pyvm.forks import DEFAULT_FORK, fork_named
from pyvm.reading import read_code
from pyvm.results import Result, Step

__all__ = [
    "Debugger",
    "InputError",
    "Instruction",
    "Result",
    "Step",
    "assemble",
    "disassemble",
    "run",
]


def assemble(text: str, *, fork: str = DEFAULT_FORK) -> bytes:
    """The bytes of mnemonics, or of code in any other pasted form."""
    return read_code(text, fork=fork_named(fork)).code
