"""State gas (EIP-8037): from Amsterdam, making the state larger has a price of its own.

It comes out of the reservoir, which is a transaction's gas above the cap on execution, and then
spills into the frame's ordinary gas. Whatever is undone is given back, spilled gas first.
"""

from dataclasses import replace

from pyvm.errors import OutOfGas
from pyvm.evm.frame import Frame

STATE_GAS = "state gas: "  # how the reason for a charge starts, on a receipt


def charge_state(frame: Frame, amount: int, reason: str) -> None:
    if not amount:
        return
    if amount > frame.gas_left:
        raise OutOfGas(
            f"runs out of gas: it needs {amount:,} state gas for {reason}, has {frame.gas_left:,}"
        )
    _note(frame, amount, reason)
    spill = max(amount - frame.reservoir, 0)
    frame.reservoir -= amount - spill
    frame.gas -= spill
    frame.spilled += spill


def give_back_state(frame: Frame, amount: int, reason: str) -> None:
    _note(frame, -amount, reason)
    frame.reservoir += amount
    repay_spill(frame)


def repay_spill(frame: Frame) -> None:
    repaid = min(frame.reservoir, frame.spilled)
    frame.reservoir -= repaid
    frame.spilled -= repaid
    frame.gas += repaid


def settle(frame: Frame) -> None:
    """Add an ended frame's reservoir to its outcome. A failure gives back all of its state gas,
    but what spilled is ordinary gas, and is lost with the rest unless the frame reverts."""
    outcome = frame.outcome
    assert outcome is not None
    gas_left = outcome.gas_left
    if not outcome.success:
        gas_left += frame.spilled if outcome.keeps_gas else 0
        frame.reservoir, frame.spilled = frame.message.reservoir, 0
    frame.outcome = replace(outcome, gas_left=gas_left + frame.reservoir)


def state_gas_used(frames: list[Frame]) -> int:
    return frames[0].message.reservoir + sum(frame.spilled - frame.reservoir for frame in frames)


def _note(frame: Frame, amount: int, reason: str) -> None:
    if frame.receipt is not None and amount:
        frame.receipt.append((amount, STATE_GAS + reason))
