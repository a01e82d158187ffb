"""How a call of the scenario ended, as the Result panel and the list of calls show it."""

from typing import Literal, NotRequired, TypeAlias, TypedDict

from pyvm.contracts.revert_reasons import revert_reason
from pyvm.debug.inspection import Inspection
from pyvm.debug.sentences import count
from pyvm.debug.sequence import Ending
from pyvm.evm.bytecode import at_pc
from pyvm.evm.words import address_hex
from pyvm.view.decoded import Decoded, decoded_view
from pyvm.view.shapes import Amount, Bytes, Hex, cut_bytes

Outcome: TypeAlias = Literal["success", "revert", "failure"]


class FailedStep(TypedDict):
    """The instruction that failed or reverted, and the step at which it is about to run."""

    step: int
    pc: int
    name: str


class RunResult(TypedDict):
    outcome: Outcome
    message: str  # "ADD needs 2 stack items, found 0", "Returned 32 bytes"
    reason: str | None  # a decoded Error(string) or Panic
    output: Bytes
    top: Hex | None  # the word on top of the stack at the end
    gasUsed: Amount
    intrinsicGas: Amount
    refund: Amount
    created: Hex | None
    failure: FailedStep | None
    decoded: NotRequired[Decoded | None]  # the values returned, or an error that `reason` is not


def outcome_name(reason: str | None) -> Outcome:
    return "success" if reason is None else "revert" if reason == "revert" else "failure"


def run_result(ending: Ending, inspection: Inspection | None) -> RunResult:
    outcome, message = ending.outcome, ending.message
    failure: FailedStep | None = None
    if outcome.reason and ending.steps:
        failure = {"step": ending.steps - 1, "pc": ending.pc, "name": ending.instruction}
    reason = revert_reason(outcome.output) if outcome.reason else None
    decoded = None
    if inspection and not reason:
        decoded = decoded_view(inspection, inspection.decoding.outcome(message, outcome))
    return {
        "outcome": outcome_name(outcome.reason),
        "message": _in_words(ending),
        "reason": reason,
        "output": cut_bytes(outcome.output),
        "top": None if ending.top is None else hex(ending.top),
        "gasUsed": str(message.gas - outcome.gas_left),
        "intrinsicGas": str(ending.intrinsic_gas),
        "refund": str(ending.refund),
        "created": address_hex(message.address) if outcome.success and message.creates else None,
        "failure": failure,
        "decoded": decoded,
    }


def _in_words(ending: Ending) -> str:
    outcome = ending.outcome
    size = count(len(outcome.output), "byte")
    if outcome.reason == "revert":
        return f"Reverted with {size if outcome.output else 'no data'} {at_pc(ending.pc)}"
    if outcome.error:
        return outcome.error[0].upper() + outcome.error[1:]
    if ending.message.creates:
        return f"Deployed {size} of code"
    if not ending.found_code:
        return "The account has no code, so nothing ran"
    return f"Returned {size}" if outcome.output else "Stopped with no output"
