"""Mnemonics to bytes and back, and what the bytes of a contract are for."""

from pyvm.assembly.assembler import assemble
from pyvm.assembly.listing import Instruction, disassemble, listing

__all__ = ["Instruction", "assemble", "disassemble", "listing"]
