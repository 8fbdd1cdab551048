"""The figures of one level of one run."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import get_args

import numpy as np
import pandas as pd

from compbench.report.format import By, Cost, Measure, Stop
from compbench.report.intervals import Interval, Method, Sample, by_family, by_instance, family_mean
from compbench.report.runs import INSTANCE, instances_of
from compbench.task.splits import HELD_OUT_FAMILIES
from compbench.world.company import companies

_BUDGETS = range(5, 201, 5)
_TRIES = (1, 2, 3, 5, 10, 20, 50, 100)


@dataclass(frozen=True)
class Score:
    """A figure that is yet to be told its run and level."""

    measure: Measure
    estimate: Interval | float
    instances: int
    by: By = "level"
    group: object = ""


def sample(instances: pd.DataFrame, column: str = "success") -> Sample:
    families = pd.factorize(instances.family)[0]
    return Sample(instances[column].to_numpy(float), instances.repeats.to_numpy(float), families)


def held_out(by: str) -> list[str]:
    """The families or companies that training data leaves out."""
    if by == "family":
        return list(HELD_OUT_FAMILIES)
    return [key for key, company in companies().items() if company.held_out]


def _success(instances: pd.DataFrame, method: Method, by: By = "level", group: object = "") -> Score:
    return Score("success", method(sample(instances)), len(instances), by, group)


def counts(episodes: pd.DataFrame) -> Iterator[Score]:
    instances = episodes.groupby(INSTANCE).ngroups
    yield Score("episodes", episodes.status.count(), instances)
    yield Score("errors", episodes.status.eq("error").sum(), instances)
    if missing := episodes.missing.sum():
        yield Score("missing", missing, instances)


def success(instances: pd.DataFrame) -> Iterator[Score]:
    yield _success(instances, by_family)
    yield Score("family_mean", family_mean(sample(instances)), len(instances))
    for by in ("skill", "family", "company"):
        for group, members in instances.groupby(by):
            yield _success(members, by_instance, by, group)
    for by, plural in (("company", "companies"), ("family", "families")):
        for apart, members in instances.groupby(instances[by].isin(held_out(by))):
            yield _success(members, by_instance, "held_out", f"{'held-out' if apart else 'other'} {plural}")


def within_budgets(episodes: pd.DataFrame, instances: pd.DataFrame, limit: int) -> Iterator[Score]:
    """No observation shows the limit, so an episode cut short would have begun the same way."""
    owners, whole = episodes.groupby(INSTANCE).ngroup().to_numpy(), sample(instances)
    needed = episodes.steps.fillna(0).where(episodes.success == 1, np.inf).to_numpy()
    for budget in [*(budget for budget in _BUDGETS if budget < limit), limit]:
        scores = np.bincount(owners, needed <= budget) / whole.repeats
        estimate = by_family(Sample(scores, whole.repeats, whole.families))
        yield Score("success", estimate, len(instances), "budget", budget)


def conduct(episodes: pd.DataFrame) -> Iterator[Score]:
    """Means over the instances that tell.

    A missing episode could add 0 or 1 to any share, so it adds its supposed success. It has no cost.
    """

    def share(values: pd.Series) -> pd.Series:
        return values.astype(float).mask(episodes.missing, episodes.success)

    columns: dict[Measure, pd.Series] = {
        "progress": share(episodes.progress),
        "side_effects": share(episodes.side_effects.clip(upper=1)),
        "false_claims": share(episodes.ending.isin(["done", "answer"]) & (episodes.success == 0)),
        **{status: share(episodes.status == status) for status in get_args(Stop)},
        **{cost: episodes[cost] for cost in get_args(Cost)},
        "protocol_opened": share(episodes.protocol_opened).where(episodes.level == 3),
    }
    means = pd.DataFrame(columns).groupby([episodes.task, episodes.seed]).mean()
    for measure in columns:
        if told := means[measure].count():
            yield Score(measure, means[measure].mean(), told)
    for opened in sorted(episodes.protocol_opened.dropna().unique()):
        members = instances_of(episodes[(episodes.protocol_opened == opened) | episodes.missing])
        yield _success(members, by_instance, "protocol", "opened" if opened else "not opened")


def reliability(instances: pd.DataFrame) -> Iterator[Score]:
    """An instance with fewer than k repeats is left out of the figures for k."""
    if (most := instances.repeats.max()) < 2:
        return
    from scipy.stats import hypergeom  # slow to import, and most runs have no repeats

    kinds = instances.groupby(["repeats", "passes"]).size().reset_index(name="alike")
    for k in [*(k for k in _TRIES if k < most), most]:
        enough = kinds[kinds.repeats >= k]
        none, every = (
            float(np.average(hypergeom.pmf(drawn, enough.repeats, enough.passes, k), weights=enough.alike))
            for drawn in (0, k)
        )
        yield Score("pass@k", 1 - none, enough.alike.sum(), "k", k)
        yield Score("pass^k", every, enough.alike.sum(), "k", k)
    passes = instances.passes[instances.repeats == most]
    yield Score("passed_always", passes.eq(most).sum(), len(passes))
    yield Score("passed_once", passes.gt(0).sum(), len(passes))
