"""From a run's scores, at its worst and at its best, to its figures."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import isclose

import pandas as pd

from compbench.report.format import By, Figure, Measure
from compbench.report.intervals import Interval, Sample
from compbench.report.runs import Run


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


def figures_of(run: Run, level: int, worst: Iterable[Score], best: Iterable[Score]) -> Iterator[Figure]:
    """Where a score differs between the two, it is a range."""
    for score, other in zip(worst, best, strict=True):
        ends = (score.estimate, other.estimate)
        intervals = [end for end in ends if isinstance(end, Interval)]
        least, most = sorted(end.value if isinstance(end, Interval) else end for end in ends)
        is_settled = isclose(least, most, abs_tol=1e-12)
        yield Figure(
            run=run.label,
            level=level,
            measure=score.measure,
            by=score.by,
            group=str(score.group),
            value=least if is_settled else None,
            low=min((end.low for end in intervals), default=None),
            high=max((end.high for end in intervals), default=None),
            instances=score.instances,
            at_least=None if is_settled else least,
            at_most=None if is_settled else most,
        )
