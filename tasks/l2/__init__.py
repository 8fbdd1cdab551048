"""A folder for each family, and beside the folders what several families share.

A family's workflow.py stages and performs the work. Its check.py is a second opinion, from the words of the
protocol: a solver that takes each rule by what it says and calls no code of the workflow's, and examples
whose results were worked out before `perform` was run on them.
"""

from dataclasses import dataclass
from typing import Generic, TypeVar

R = TypeVar("R")

SIZES = ("small", "medium", "large")


@dataclass(frozen=True)
class Worded:
    """A rule that goals and protocols state in these words."""

    words: str

    def __str__(self) -> str:
        return self.words


@dataclass(frozen=True)
class TeamBrief(Generic[R]):
    """For a request that names a team and nothing else."""

    team: str
    rules: R
