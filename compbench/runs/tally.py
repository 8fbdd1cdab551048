"""A run's results by level."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from pydantic import BaseModel

from compbench.runs.format import Job, Result
from compbench.task.registry import get_task


class Tally(BaseModel, frozen=True):
    """While episodes are missing there is no score, only the range that they allow."""

    level: int
    episodes: int
    """As planned."""
    missing: int
    """Those with no verdict: the `errors`, and those with no row."""
    errors: int
    crashes: int
    """The agent's code raised, exited or hung."""
    passed: int
    success: float | None
    success_at_least: float
    success_at_most: float
    progress: float | None
    progress_at_least: float
    progress_at_most: float
    steps: float | None


def by_level(planned: Sequence[Job], results: Sequence[Result]) -> list[Tally]:
    levels = {task: get_task(task).level for task in {job.task for job in planned}}
    return [
        _tally(level, episodes, [result for result in results if result.level == level])
        for level, episodes in sorted(Counter(levels[job.task] for job in planned).items())
    ]


def _tally(level: int, episodes: int, played: Sequence[Result]) -> Tally:
    graded = [result for result in played if result.status != "error"]
    missing, passed = episodes - len(graded), sum(bool(result.success) for result in graded)
    scores: dict[str, float | None] = {}
    for name, earned in (("success", passed), ("progress", sum(result.progress or 0 for result in graded))):
        scores[name] = None if missing else earned / episodes
        scores[f"{name}_at_least"] = earned / episodes
        scores[f"{name}_at_most"] = (earned + missing) / episodes
    counts = {
        "level": level,
        "episodes": episodes,
        "missing": missing,
        "errors": len(played) - len(graded),
        "crashes": sum(result.status in ("agent_error", "timeout") for result in graded),
        "passed": passed,
        "steps": fmean(result.steps for result in graded) if graded else None,
    }
    return Tally.model_validate(counts | scores)
