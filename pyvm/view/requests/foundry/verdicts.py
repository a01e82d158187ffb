"""A test's verdict as it is drawn, and the request that judges a stored or edited test."""

from typing import Literal, NotRequired, TypeAlias, TypedDict

from pyvm.errors import InputError
from pyvm.foundry.jobs import judge, own_place
from pyvm.foundry.verdicts import Verdict
from pyvm.node.rpc.jobs import Job, finish
from pyvm.scenario import from_json
from pyvm.scenario.drafts import check
from pyvm.scenario.model import Scenario
from pyvm.view.session import Session
from pyvm.view.shapes import Amount, DraftJson, ScenarioJson

TestStatus: TypeAlias = Literal["passed", "failed", "skipped", "unsupported"]

_ROUNDS_IN_A_SLICE = 3


class TestDifference(TypedDict):
    name: str
    expected: str
    actual: str
    differs: bool  # those that agree give the others their context


class TestVerdict(TypedDict):
    status: TestStatus
    reason: str | None
    gas: Amount | None  # forge's figure
    call: int
    step: int | None  # where in that call it went wrong, outside forge-std
    place: str | None  # the line of that step: "src/Vault.sol:25"
    isInDoubt: NotRequired[bool]  # optimised code leaves another line possible
    differences: list[TestDifference]
    note: str | None  # where its input came from


class Judged(TypedDict):
    job: int
    verdict: TestVerdict | None  # none so far: ask again, with the job in place of the scenario


def verdict_view(scenario: Scenario, verdict: Verdict, note: str | None = None) -> TestVerdict:
    step, frame = verdict.step, None
    if step:
        step, frame = own_place(scenario, verdict.call, step)
    return {
        "status": verdict.status,
        "reason": verdict.reason,
        "gas": None if verdict.gas is None else str(verdict.gas),
        "call": verdict.call,
        "step": step,
        "place": frame.place if frame else None,
        "isInDoubt": bool(frame and frame.is_in_doubt),
        "differences": [
            {"name": name, "expected": expected, "actual": actual, "differs": differs}
            for name, expected, actual, differs in verdict.differences
        ],
        "note": note,
    }


def _judging(scenario: Scenario) -> Job[TestVerdict]:
    return verdict_view(scenario, (yield from judge(scenario)))


def judged(scenario: Scenario) -> TestVerdict:
    return finish(_judging(scenario), lambda *_: [])


class _Judge:
    job: Job[TestVerdict] | None = None
    number = 0


def judge_test(session: Session, scenario: ScenarioJson | None, job: int) -> Judged:
    """Runs a test's scenario for a while, without moving the run on show."""
    state = session.part(_Judge)
    if scenario is not None:
        state.job, state.number = _judging(from_json(scenario)), state.number + 1
    elif job != state.number:
        raise InputError("that was interrupted; try again")
    assert state.job
    try:
        for _ in range(_ROUNDS_IN_A_SLICE):
            next(state.job)
    except StopIteration as end:
        return {"job": state.number, "verdict": end.value}
    return {"job": state.number, "verdict": None}


def private_answers(draft: DraftJson) -> list[str]:
    """Names what a test has read that its user has yet to agree to share."""
    test = check(draft).as_written.test
    return test.private_answers if test and not test.is_shared else []
