"""A run's results by level."""

from collections.abc import Sequence
from statistics import fmean

from pydantic import BaseModel

from compbench.runs.format import Result


class Tally(BaseModel, frozen=True):
    """Faults of the harness are counted apart, and are in none of the means."""

    level: int
    episodes: int
    errors: int
    passed: int
    success: float | None
    progress: float | None
    steps: float | None


def by_level(results: Sequence[Result]) -> list[Tally]:
    tallies = []
    for level in sorted({result.level for result in results}):
        played = [result for result in results if result.level == level]
        graded = [result for result in played if result.status != "error"]
        means = {
            name: fmean(getattr(result, name) for result in graded) if graded else None
            for name in ("success", "progress", "steps")
        }
        passed = sum(bool(result.success) for result in graded)
        tallies.append(
            Tally(level=level, episodes=len(played), errors=len(played) - len(graded), passed=passed, **means)
        )
    return tallies
