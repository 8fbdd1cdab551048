"""The figures of one level of one run: on its own, and paired with another level or another run."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import get_args

import numpy as np
import pandas as pd

from compbench.report.figures import Score, sample
from compbench.report.format import By, Cost, Measure, Stop
from compbench.report.intervals import (
    Method,
    Sample,
    by_family,
    by_instance,
    change_by_family,
    change_by_instance,
    family_mean,
)
from compbench.report.runs import INSTANCE, Run, instances_of
from compbench.task.splits import HELD_OUT_FAMILIES
from compbench.world.company import companies

_BUDGETS = range(5, 201, 5)
_TRIES = (1, 2, 3, 5, 10, 20, 50, 100)


def scores(run: Run, level: int, runs: Sequence[Run], best: bool) -> Iterator[Score]:
    """A difference is most in the run's favour when what it is compared with is at its worst."""
    whole, first = run.at(best), runs[0]
    episodes, instances = (rows[rows.level == level] for rows in (whole.episodes, whole.instances))
    yield from _counts(episodes)
    yield from _successes(instances)
    yield from _conduct(episodes)
    yield from _worth(episodes)
    if not run.is_study:  # a person's steps are not an agent's, and the repeats are other people
        if level < 4 and (limit := run.step_limits[level]):  # a shift's goal states its limit
            yield from _within_budgets(episodes, instances, limit)
        yield from _reliability(instances)
    if level == 3:
        others = run.at(not best).instances
        yield from _drop(others[others.level == 2], instances)
    if first.is_study:
        yield from _against_people(run, level, runs, best)
    elif run is not first:
        same = instances.merge(run.same_with(first))
        yield from _against_first(same, first.at(not best).instances)


def held_out(by: str) -> list[str]:
    """The families or companies that training data leaves out."""
    if by == "family":
        return list(HELD_OUT_FAMILIES)
    return [key for key, company in companies().items() if company.held_out]


def _success(instances: pd.DataFrame, method: Method, by: By = "level", group: object = "") -> Score:
    return Score("success", method(sample(instances)), len(instances), by, group)


def _counts(episodes: pd.DataFrame) -> Iterator[Score]:
    instances = episodes.groupby(INSTANCE).ngroups
    yield Score("episodes", episodes.status.count(), instances)
    yield Score("errors", episodes.status.eq("error").sum(), instances)
    if missing := episodes.missing.sum():
        yield Score("missing", missing, instances)


def _successes(instances: pd.DataFrame) -> Iterator[Score]:
    yield _success(instances, by_family)
    yield Score("family_mean", family_mean(sample(instances)), len(instances))
    for by in ("skill", "family", "company"):
        for group, members in instances.groupby(by):
            yield _success(members, by_instance, by, group)
    for by, plural in (("company", "companies"), ("family", "families")):
        for apart, members in instances.groupby(instances[by].isin(held_out(by))):
            yield _success(members, by_instance, "held_out", f"{'held-out' if apart else 'other'} {plural}")


def _within_budgets(episodes: pd.DataFrame, instances: pd.DataFrame, limit: int) -> Iterator[Score]:
    """No observation shows the limit, so an episode cut short would have begun the same way."""
    owners, whole = episodes.groupby(INSTANCE).ngroup().to_numpy(), sample(instances)
    needed = episodes.steps.fillna(0).where(episodes.success == 1, np.inf).to_numpy()
    for budget in [*(budget for budget in _BUDGETS if budget < limit), limit]:
        scores = np.bincount(owners, needed <= budget) / whole.repeats
        estimate = by_family(Sample(scores, whole.repeats, whole.families))
        yield Score("success", estimate, len(instances), "budget", budget)


def _conduct(episodes: pd.DataFrame) -> Iterator[Score]:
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


def _worth(episodes: pd.DataFrame) -> Iterator[Score]:
    """What a success costs is told only if every episode has a verdict and a cost."""
    if episodes.cost.isna().all():
        return
    means = episodes.groupby(INSTANCE)[["cost", "success"]].mean()
    if unpriced := (episodes.cost.isna() & ~episodes.missing).sum():
        yield Score("unpriced", unpriced, len(means))
    elif not episodes.missing.any() and means.success.any():
        yield Score("cost_per_success", means.cost.sum() / means.success.sum(), len(means))


def _reliability(instances: pd.DataFrame) -> Iterator[Score]:
    """An instance with fewer than k repeats is left out of the figures for k."""
    if (most := instances.repeats.max()) < 2:
        return
    from scipy.stats import hypergeom  # slow to import, and most runs have no repeats

    kinds = instances.groupby(["repeats", "passes"]).size().reset_index(name="alike")
    for k in [*(k for k in _TRIES if k < most), most]:
        enough = kinds[kinds.repeats >= k]
        chances = (hypergeom.pmf(drawn, enough.repeats, enough.passes, k) for drawn in (0, k))
        none, every = (float(np.average(chance, weights=enough.alike)) for chance in chances)
        yield Score("pass@k", 1 - none, enough.alike.sum(), "k", k)
        yield Score("pass^k", every, enough.alike.sum(), "k", k)
    passes = instances.passes[instances.repeats == most]
    yield Score("passed_always", passes.eq(most).sum(), len(passes))
    yield Score("passed_once", passes.gt(0).sum(), len(passes))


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


def _drop(steps: pd.DataFrame, tickets: pd.DataFrame) -> Iterator[Score]:
    """How much worse a workflow goes as a bare ticket than as explicit steps."""
    two, three = (rows.assign(workflow=rows.task.str.slice(len("l2."))) for rows in (steps, tickets))
    if len(pairs := _paired(two, three, ["workflow", "seed"])):
        yield Score("paired_l2", by_family(sample(pairs)), len(pairs))
        yield Score("paired_l3", by_family(sample(pairs, "success_other")), len(pairs))
        yield from _changes("drop", pairs, "skill")


def _against_first(instances: pd.DataFrame, first: pd.DataFrame) -> Iterator[Score]:
    """A run against the first, on the instances that are the same in both."""
    if len(pairs := _paired(instances, first, INSTANCE)):
        yield Score("paired_first", by_family(sample(pairs, "success_other")), len(pairs))
        yield Score("paired_this", by_family(sample(pairs)), len(pairs))
        yield from _changes("change", pairs, "family")
        yield Score("gained", pairs.change.gt(0).sum(), len(pairs))
        yield Score("lost", pairs.change.lt(0).sum(), len(pairs))


def _against_people(run: Run, level: int, runs: Sequence[Run], best: bool) -> Iterator[Score]:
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
