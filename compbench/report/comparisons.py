"""Figures from pairs of instances: a workflow at L2 and L3, or an instance in two runs."""

from collections.abc import Iterator, Sequence
from functools import reduce

import pandas as pd

from compbench.report.format import By, Measure
from compbench.report.intervals import by_family, by_instance, change_by_family, change_by_instance
from compbench.report.runs import INSTANCE, Run
from compbench.report.scores import Score, sample


def _paired(these: pd.DataFrame, others: pd.DataFrame, on: list[str]) -> pd.DataFrame:
    pairs = these.merge(others[[*on, "success", "repeats"]], on=on, suffixes=("", "_other"))
    return pairs.assign(
        # Equal means of unequal numbers of repeats must not differ by rounding.
        change=(pairs.success - pairs.success_other).round(12),
        repeats=pairs[["repeats", "repeats_other"]].min(axis="columns"),
    )


def _changes(measure: Measure, pairs: pd.DataFrame, by: By) -> Iterator[Score]:
    yield Score(measure, change_by_family(sample(pairs, "change")), len(pairs))
    for group, members in pairs.groupby(by):
        yield Score(measure, change_by_instance(sample(members, "change")), len(members), by, group)


def drop(steps: pd.DataFrame, tickets: pd.DataFrame) -> Iterator[Score]:
    """How much worse a workflow goes as a bare ticket than as explicit steps."""
    two, three = (rows.assign(workflow=rows.task.str.slice(len("l2."))) for rows in (steps, tickets))
    if len(pairs := _paired(two, three, ["workflow", "seed"])):
        yield Score("paired_l2", by_family(sample(pairs)), len(pairs))
        yield Score("paired_l3", by_family(sample(pairs, "success_other")), len(pairs))
        yield from _changes("drop", pairs, "skill")


def against_first(instances: pd.DataFrame, first: pd.DataFrame) -> Iterator[Score]:
    """A run against the first, on the instances that are the same in both."""
    if len(pairs := _paired(instances, first, INSTANCE)):
        yield Score("paired_first", by_family(sample(pairs, "success_other")), len(pairs))
        yield Score("paired_this", by_family(sample(pairs)), len(pairs))
        yield from _changes("change", pairs, "family")
        yield Score("gained", pairs.change.gt(0).sum(), len(pairs))
        yield Score("lost", pairs.change.lt(0).sum(), len(pairs))


def against_people(run: Run, level: int, runs: Sequence[Run], best: bool) -> Iterator[Score]:
    """The first of the runs is the study. Agents with no instance in common each still have a gap to it."""
    if (own := _shared_with(runs[0], run, level)).empty:
        return
    shared = shared_by_all(level, runs)
    instances = run.at(best).instances.merge(shared if len(shared) else own)
    if len(shared):
        episodes = run.episodes.merge(shared)
        yield Score("shared_success", by_family(sample(instances)), len(instances))
        yield from _median_time(episodes)
        for skill, members in instances.groupby("skill"):
            yield Score("shared_success", by_instance(sample(members)), len(members), "skill", skill)
            yield from _median_time(episodes[episodes.skill == skill], "skill", skill)
    if run is not runs[0]:
        yield from _changes("gap", _paired(runs[0].at(not best).instances, instances, INSTANCE), "skill")


def shared_by_all(level: int, runs: Sequence[Run]) -> pd.DataFrame:
    """A run that has none of the study's instances at this level does not narrow them."""
    shared, *others = (_shared_with(runs[0], run, level) for run in runs)
    return reduce(pd.merge, (own for own in others if len(own)), shared)


def _shared_with(study: Run, run: Run, level: int) -> pd.DataFrame:
    return study.instances.loc[study.instances.level == level, INSTANCE].merge(run.same_with(study))


def _median_time(episodes: pd.DataFrame, by: By = "level", group: object = "") -> Iterator[Score]:
    if len(timed := episodes[~episodes.missing]):
        yield Score("seconds", timed.seconds.median(), timed.groupby(INSTANCE).ngroups, by, group)
