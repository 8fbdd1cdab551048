"""People against agents, on the instances that all of them were given. The first of the runs is the study."""

from collections.abc import Iterator, Sequence

import pandas as pd

from compbench.report.format import By
from compbench.report.intervals import Estimate, by_family, by_instance
from compbench.report.pairs import changes, paired
from compbench.report.reading import INSTANCE, Run
from compbench.report.scores import Score, sample


def _with_people(run: Run, level: int, study: Run) -> pd.DataFrame:
    return study.instances.loc[study.instances.level == level, INSTANCE].merge(run.same_with(study))


def shared_by_all(level: int, runs: Sequence[Run]) -> pd.DataFrame:
    """A run that has none of the study's instances at this level does not narrow them."""
    shared = _with_people(runs[0], level, runs[0])
    for run in runs[1:]:
        if len(own := _with_people(run, level, runs[0])):
            shared = shared.merge(own)
    return shared


def comparison(run: Run, level: int, runs: Sequence[Run], best: bool) -> Iterator[Score]:
    """Agents with no instance in common each still have a gap, on those that they share with people."""
    if (own := _with_people(run, level, runs[0])).empty:
        return
    whole, shared = run.at(best), shared_by_all(level, runs)
    instances = whole.instances.merge(shared if len(shared) else own)
    if len(shared):
        episodes = whole.episodes.merge(shared)
        yield Score("shared_success", by_family(sample(instances)), len(instances))
        yield from _median_time(episodes)
        for skill, members in instances.groupby("skill"):
            yield Score("shared_success", by_instance(sample(members)), len(members), "skill", skill)
            yield from _median_time(episodes[episodes.skill == skill], "skill", skill)
    if run is not runs[0]:
        yield from changes("gap", paired(runs[0].at(not best).instances, instances, INSTANCE), "skill")


def _median_time(episodes: pd.DataFrame, by: By = "level", group: object = "") -> Iterator[Score]:
    if len(timed := episodes[~episodes.missing]):
        yield Score("seconds", Estimate(timed.seconds.median()), timed.groupby(INSTANCE).ngroups, by, group)
