"""The grader's judgement of one episode."""

from typing import Literal

from pydantic import BaseModel

from compbench.grading.decisions import CaseVerdict
from compbench.grading.expectation import Expectation
from compbench.grading.outcome import Outcome

Reward = Literal["success", "progress"]


class Difference(BaseModel, frozen=True):
    """One way in which the outcome is not what was required."""

    subject: str
    """A record, a list, the answer or the ending."""
    table: str = ""
    field: str = ""
    expected: str = ""
    actual: str = ""
    action: str = ""
    """In words, the action that should have made the change, or that made an extra one."""
    decision: bool = False
    """It is about a case of a shift, so `expected` and `actual` are actions in words."""

    @property
    def is_about_a_record(self) -> bool:
        """Any other subject is an aspect of the outcome: the answer, the filter, the page and so on."""
        return bool(self.table) and not self.subject.startswith("the ")


class Verdict(BaseModel, frozen=True):
    success: bool
    progress: float
    """From 0 for no work to 1 for all of it, with nothing extra."""
    missing: tuple[Difference, ...]
    wrong: tuple[Difference, ...]
    extra: tuple[Difference, ...]
    cases: tuple[CaseVerdict, ...] = ()
    """A shift's, in the order of its queue."""
    harm: int = 0
    """How many cases, and other records, had a wrong action that cannot be undone."""

    @property
    def side_effects(self) -> int:
        """The extra changes to records. A wrong ending or filter is extra too, but is none."""
        return sum(difference.is_about_a_record for difference in self.extra)

    def reward(self, kind: Reward, finished: bool) -> float:
        """Work that was never handed in is worth half."""
        return self.progress * (1 if finished else 0.5) if kind == "progress" else float(self.success)


class Grading(BaseModel, frozen=True):
    """All that is needed to grade the episode again."""

    goal: str
    expectation: Expectation
    outcome: Outcome
    verdict: Verdict
