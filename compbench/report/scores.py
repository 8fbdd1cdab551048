"""The figures of one level of one run."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

from compbench.report.format import By, Measure
from compbench.report.intervals import Estimate, Method, Sample, by_family, by_instance, family_mean
from compbench.report.reading import INSTANCE, instances_of
from compbench.work.splits import HELD_OUT_FAMILIES
from compbench.world.company import companies

_BUDGETS = range(5, 201, 5)
_TRIES = (1, 2, 3, 5, 10, 20, 50, 100)


@dataclass(frozen=True)
class Score:
    """A figure that is yet to be told its run and level."""

    measure: Measure
    estimate: Estimate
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
    yield Score("episodes", Estimate(len(episodes)), instances)
    yield Score("errors", Estimate(episodes.status.eq("error").sum()), instances)


def success(instances: pd.DataFrame) -> Iterator[Score]:
    yield _success(instances, by_family)
    yield Score("family_mean", family_mean(sample(instances)), len(instances))
    for by in ("skill", "family", "company"):
        for group, members in instances.groupby(by):
            yield _success(members, by_instance, by, group)
    for by, plural in (("company", "companies"), ("family", "families")):
        for apart, members in instances.groupby(instances[by].isin(held_out(by))):
            yield _success(members, by_instance, "held_out", f"{'held-out' if apart else 'other'} {plural}")


def within_budgets(graded: pd.DataFrame, instances: pd.DataFrame, limit: int) -> Iterator[Score]:
    """No observation shows the limit, so an episode cut short would have begun the same way."""
    owners, whole = graded.groupby(INSTANCE).ngroup().to_numpy(), sample(instances)
    needed = graded.steps.where(graded.success == 1, np.inf).to_numpy()
    for budget in [*(budget for budget in _BUDGETS if budget < limit), limit]:
        scores = np.bincount(owners, needed <= budget) / whole.repeats
        estimate = by_family(Sample(scores, whole.repeats, whole.families))
        yield Score("success", estimate, len(instances), "budget", budget)


def conduct(graded: pd.DataFrame) -> Iterator[Score]:
    """Means over the instances that tell."""
    columns: dict[Measure, pd.Series] = {
        "progress": graded.progress,
        "side_effects": graded.side_effects.clip(upper=1),
        "false_claims": graded.ending.isin(["done", "answer"]) & (graded.success == 0),
        "step_limit": graded.status == "step_limit",
        "timeout": graded.status == "timeout",
        "agent_error": graded.status == "agent_error",
        "steps": graded.steps,
        "prompt_tokens": graded.prompt_tokens,
        "completion_tokens": graded.completion_tokens,
        "model_seconds": graded.model_seconds,
        "protocol_opened": graded.protocol_opened,
    }
    means = pd.DataFrame(columns).groupby([graded.task, graded.seed]).mean()
    for measure in columns:
        if told := means[measure].count():
            yield Score(measure, Estimate(means[measure].mean()), told)
    for opened, episodes in graded.groupby("protocol_opened"):
        yield _success(instances_of(episodes), by_instance, "protocol", "opened" if opened else "not opened")


def reliability(instances: pd.DataFrame) -> Iterator[Score]:
    """An instance with fewer than k graded repeats is left out of the figures for k."""
    if (most := instances.repeats.max()) < 2:
        return
    kinds = instances.groupby(["repeats", "passes"]).size().reset_index(name="alike")
    for k in [*(k for k in _TRIES if k < most), most]:
        enough = kinds[kinds.repeats >= k]
        none, every = (
            float(np.average(hypergeom.pmf(drawn, enough.repeats, enough.passes, k), weights=enough.alike))
            for drawn in (0, k)
        )
        yield Score("pass@k", Estimate(1 - none), enough.alike.sum(), "k", k)
        yield Score("pass^k", Estimate(every), enough.alike.sum(), "k", k)
    passes = instances.passes[instances.repeats == most]
    yield Score("passed_always", Estimate(passes.eq(most).sum()), len(passes))
    yield Score("passed_once", Estimate(passes.gt(0).sum()), len(passes))
