"""Figures from pairs of instances: a workflow at L2 and L3, or an instance in two runs."""

from collections.abc import Iterator

import pandas as pd

from compbench.report.format import By, Measure
from compbench.report.intervals import Estimate, by_family, change_by_family, change_by_instance
from compbench.report.reading import INSTANCE
from compbench.report.scores import Score, sample


def paired(these: pd.DataFrame, others: pd.DataFrame, on: list[str]) -> pd.DataFrame:
    pairs = these.merge(others[[*on, "success", "repeats"]], on=on, suffixes=("", "_other"))
    return pairs.assign(
        # Equal means of unequal numbers of repeats must not differ by rounding.
        change=(pairs.success - pairs.success_other).round(12),
        repeats=pairs[["repeats", "repeats_other"]].min(axis="columns"),
    )


def changes(measure: Measure, pairs: pd.DataFrame, *within: By) -> Iterator[Score]:
    yield Score(measure, change_by_family(sample(pairs, "change")), len(pairs))
    for by in within:
        for group, members in pairs.groupby(by):
            yield Score(measure, change_by_instance(sample(members, "change")), len(members), by, group)


def drop(steps: pd.DataFrame, tickets: pd.DataFrame) -> Iterator[Score]:
    """How much worse a workflow goes as a bare ticket than as explicit steps."""
    two, three = (rows.assign(workflow=rows.task.str.slice(len("l2."))) for rows in (steps, tickets))
    pairs = paired(two, three, ["workflow", "seed"])
    if len(pairs):
        yield Score("paired_l2", by_family(sample(pairs)), len(pairs))
        yield Score("paired_l3", by_family(sample(pairs, "success_other")), len(pairs))
        yield from changes("drop", pairs, "skill")


def comparison(instances: pd.DataFrame, first: pd.DataFrame) -> Iterator[Score]:
    """A run against the first, on the instances that are the same in both."""
    pairs = paired(instances, first, INSTANCE)
    if len(pairs):
        yield Score("paired_first", by_family(sample(pairs, "success_other")), len(pairs))
        yield Score("paired_this", by_family(sample(pairs)), len(pairs))
        yield from changes("change", pairs, "family")
        yield Score("gained", Estimate(pairs.change.gt(0).sum()), len(pairs))
        yield Score("lost", Estimate(pairs.change.lt(0).sum()), len(pairs))
