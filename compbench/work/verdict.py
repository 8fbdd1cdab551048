"""The grader's judgement of one episode."""

from typing import Literal

from pydantic import BaseModel

from compbench.work.expectation import Expectation
from compbench.work.outcome import Outcome

Reward = Literal["success", "progress"]


class Difference(BaseModel, frozen=True):
    """One way in which the outcome is not what was required."""

    subject: str
    """A record, a list, the answer or the ending."""
    table: str = ""
    field: str = ""
    expected: str = ""
    actual: str = ""


class Verdict(BaseModel, frozen=True):
    success: bool
    progress: float
    """Requirements met / (requirements + extra changes)."""
    missing: tuple[Difference, ...]
    wrong: tuple[Difference, ...]
    extra: tuple[Difference, ...]

    @property
    def side_effects(self) -> int:
        """The extra changes to records. A wrong ending is extra too, but is none."""
        return sum(bool(difference.table) for difference in self.extra)

    def reward(self, kind: Reward) -> float:
        return self.progress if kind == "progress" else float(self.success)


class Grading(BaseModel, frozen=True):
    """All that is needed to grade the episode again."""

    goal: str
    expectation: Expectation
    outcome: Outcome
    verdict: Verdict
