"""Success against cost: where each run stands at a level, and which of them no other beats."""

from collections.abc import Sequence
from dataclasses import dataclass

from compbench.report.format import Figure


@dataclass(frozen=True)
class Standing:
    success: Figure
    cost: float | None
    """The mean for an episode."""
    is_whole: bool
    """Whether every episode has a verdict and a cost."""

    def beats(self, other: "Standing") -> bool:
        """It is no worse in either, and better in one."""
        ours, theirs = ((round(it.success.ends[0], 9), -round(it.cost or 0, 9)) for it in (self, other))
        return ours != theirs and all(our >= their for our, their in zip(ours, theirs, strict=True))


def standings(figures: Sequence[Figure], level: int) -> dict[str, Standing]:
    """By run."""
    whole = {(it.run, it.measure): it for it in figures if (it.level, it.by) == (level, "level")}
    return {
        run: Standing(
            success,
            cost.value if (cost := whole.get((run, "cost"))) else None,
            bool(cost) and not whole.keys() & {(run, "missing"), (run, "unpriced")},
        )
        for (run, measure), success in whole.items()
        if measure == "success"
    }


def frontiers(figures: Sequence[Figure]) -> dict[int, list[str]]:
    """By level, the runs that no other beats, cheapest first. It takes two whole runs to make a frontier."""
    found = {}
    for level in sorted({figure.level for figure in figures if figure.measure == "cost"}):
        rivals = {run: it for run, it in standings(figures, level).items() if it.is_whole}
        if len(rivals) > 1:
            best = (run for run, it in rivals.items() if not any(each.beats(it) for each in rivals.values()))
            found[level] = sorted(best, key=lambda run: rivals[run].cost or 0)
    return found
