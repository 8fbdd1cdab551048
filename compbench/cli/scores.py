"""The table with which a run closes."""

from collections.abc import Sequence

from compbench.agents.prices import dollars
from compbench.cli.output import print_table
from compbench.runs.results import LevelScore

_HEADINGS = ("Level", "Episodes", "Passed", "Success", "Progress", "Steps", "Crashes", "Missing")


def print_scores(scores: Sequence[LevelScore]) -> None:
    if all(score.cost is None for score in scores):
        print_table(_HEADINGS, map(_row, scores))
    else:
        rows = ([*_row(score), "-" if score.cost is None else dollars(score.cost)] for score in scores)
        print_table([*_HEADINGS, "Cost each"], rows)


def _row(score: LevelScore) -> list[object]:
    success = _share(score.success, score.success_at_least, score.success_at_most)
    progress = _share(score.progress, score.progress_at_least, score.progress_at_most)
    steps = "-" if score.steps is None else f"{score.steps:.1f}"
    counts = (score.episodes, score.passed)
    return [f"L{score.level}", *counts, success, progress, steps, score.crashes, score.missing]


def _share(exact: float | None, least: float, most: float) -> str:
    return f"{least:.1%} to {most:.1%}" if exact is None else f"{exact:.1%}"
