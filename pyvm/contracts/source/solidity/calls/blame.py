"""Finds the statement that has failed. In optimised code, it may have no instruction of its own."""

import re
from typing import NamedTuple

from pyvm.contracts.source.solidity import failures
from pyvm.contracts.source.solidity.calls.call_stack import CallStack
from pyvm.contracts.source.solidity.calls.causes import refusal
from pyvm.contracts.source.solidity.calls.inlining import next_statement
from pyvm.contracts.source.solidity.code import SourceCode
from pyvm.contracts.source.solidity.guessing import code_only
from pyvm.contracts.source.solidity.symbols import Function, Statement
from pyvm.contracts.source.source_map import FrameEnd

_CATCH = re.compile(rb"[{}]|\bcatch\b\s*(\w*)")


class Revert(NamedTuple):
    possible: frozenset[str]  # the failures that could have reverted with its data
    is_panic: bool
    is_answered: bool  # a call has returned a word or more, so is less to blame
    is_as_last_call: bool  # which failed with the same data
    pc: int

    def fits(self, statement: Statement) -> bool:
        return bool(statement.failures & self.possible)

    def may_end(self, statement: Statement) -> bool:
        """Say whether a statement can fail so, or else pass such a failure on."""
        return self.fits(statement) or (
            self.is_as_last_call and failures.CALL in statement.failures
        )

    @property
    def may_be_unwritten(self) -> bool:
        """Whether a check of the compiler's may cause it, before any of a statement's work."""
        return self.is_panic and failures.panic(1) not in self.possible


class Fault(NamedTuple):
    pc: int  # of an instruction that could not be carried out, or that passes a failure on


def revert_of(code: SourceCode, end: FrameEnd) -> Revert | Fault | None:
    """Describe a failure, unless it is known to be where it seems to be."""
    output, call, statement = end.outcome.output, end.last_call, end.activation.detail.statement
    if code.is_plain or not code.contract:
        return None
    if end.outcome.faulted:
        return Fault(end.pc)
    is_same = call and not call.outcome.success and call.outcome.output == output
    if is_same and end.is_just_after_call and not _catches(code, statement, output):
        # Via IR, the lines of a block of assembly may have no ranges to step to.
        return Fault(end.pc) if code.is_via_ir and statement and statement.is_in_assembly else None
    if not (output or end.has_begun) and refusal(code, end.message):
        return None
    is_answered = bool(end.is_just_after_call and call and len(call.outcome.output) >= 32)
    return Revert(
        failures.explaining(output), failures.is_panic(output), is_answered, bool(is_same), end.pc
    )


def _catches(code: SourceCode, statement: Statement | None, output: bytes) -> bool:
    """Say whether it is a `try` with a clause for this data."""
    if statement is None or statement.kind != "branch":
        return False
    text = code.files[statement.span.file].text.bytes[statement.span.start : statement.span.end]
    kind = b"Panic" if failures.is_panic(output) else b"Error" * failures.is_error(output)
    depth = 0  # a clause in braces is another `try`'s
    for found in _CATCH.finditer(code_only(text)) if text.startswith(b"try") else ():
        depth += (found[0] == b"{") - (found[0] == b"}")
        if not depth and found[1] in (b"", kind):
            return True
    return False


def place_revert(stack: CallStack, revert: Revert) -> None:
    """Go on to the next statement that can revert in this way."""
    if not (revert.is_answered and _go_on(stack, revert.possible - {failures.CALL}, revert)):
        _go_on(stack, revert.possible, revert)


def _go_on(stack: CallStack, possible: frozenset[str], revert: Revert) -> bool:
    seen: set[Function] = set()
    for index, call in stack.innermost_first():
        if found := next_statement(stack.code, call.function, call.statement, possible, seen):
            chain, statement = found
            if chain or statement is not stack.running[-1].statement:
                stack.begin(stack.call(index, chain), statement)
            elif not revert.is_panic and failures.CALL not in statement.failures & possible:
                stack.note(index, statement, statement.head)  # not a part of it
            return True
    return False
