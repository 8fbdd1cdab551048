"""People against agents, on the instances that all of them have done."""

from collections.abc import Iterator, Sequence

import pandas as pd

from compbench.report.intervals import Estimate, by_family, by_instance
from compbench.report.pairs import changes, paired
from compbench.report.reading import INSTANCE, Run
from compbench.report.scores import Score, sample

_SAME = [*INSTANCE, "fingerprint"]


def comparison(run: Run, level: int, runs: Sequence[Run]) -> Iterator[Score]:
    """The first of the runs is the study. A run that lacks the level does not narrow it."""
    shared = run.instances[run.instances.level == level]
    for other in runs:
        if other.instances.level.eq(level).any():
            shared = shared.merge(other.instances[_SAME], on=_SAME)
    if shared.empty or not runs[0].instances.level.eq(level).any():
        return
    episodes = run.graded.merge(shared[INSTANCE], on=INSTANCE)
    yield Score("shared_success", by_family(sample(shared)), len(shared))
    yield Score("seconds", _median_time(episodes), len(shared))
    for skill, members in shared.groupby("skill"):
        yield Score("shared_success", by_instance(sample(members)), len(members), "skill", skill)
        yield Score("seconds", _median_time(episodes[episodes.skill == skill]), len(members), "skill", skill)
    if run is not runs[0]:
        yield from changes("gap", paired(runs[0].instances, shared, _SAME), "skill")


def _median_time(episodes: pd.DataFrame) -> Estimate:
    return Estimate(episodes.seconds.median())
