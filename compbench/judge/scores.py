"""How a judge's opinions compare with the truth. "Correct" is the positive class."""

from collections.abc import Sequence
from statistics import fmean
from typing import Self, get_args

from pydantic import BaseModel

from compbench.judge.dataset import Example
from compbench.judge.opinions import Opinion
from compbench.judge.twins import Fault

Pair = tuple[Example, Opinion]


class Scores(BaseModel, frozen=True):
    """A share is None if there is nothing to take it of. An unparsed reply counts as the wrong verdict."""

    examples: int
    unparsed: int
    false_accepts: float | None
    """Of the failures."""
    accuracy: float | None
    precision: float | None
    recall: float | None
    temporal_iou: float | None
    """Over the failures that were rejected with a time."""
    coverage: float | None
    """The share of failures that were."""

    @classmethod
    def of(cls, pairs: Sequence[Pair]) -> Self:
        judged = [(example.truth, _or_wrong(opinion, example.truth)) for example, opinion in pairs]
        failures = [(truth.span, opinion) for truth, opinion in judged if truth.span]
        return cls(
            examples=len(pairs),
            unparsed=sum(opinion.correct is None for _, opinion in pairs),
            false_accepts=_mean([bool(opinion.correct) for _, opinion in failures]),
            accuracy=_mean([truth.correct == opinion.correct for truth, opinion in judged]),
            precision=_mean([bool(truth.correct) for truth, opinion in judged if opinion.correct]),
            recall=_mean([bool(opinion.correct) for truth, opinion in judged if truth.correct]),
            temporal_iou=_mean([iou(span, opinion.span) for span, opinion in failures if opinion.span]),
            coverage=_mean([bool(opinion.span) for _, opinion in failures]),
        )


def by_fault(pairs: Sequence[Pair]) -> dict[str, Scores]:
    """Each failure goes with the success that has the same video, so that chance is 50% in every row."""
    faults = {example.video: example.fault for example, _ in pairs if example.fault}
    groups = {
        fault: [pair for pair in pairs if faults.get(pair[0].video) == fault] for fault in get_args(Fault)
    }
    return {fault: Scores.of(group) for fault, group in groups.items() if group}


def iou(one: tuple[float, float], other: tuple[float, float]) -> float:
    """Both ends of a span count, so its length is end - start + 1."""
    shared = max(0, min(one[1], other[1]) - max(one[0], other[0]) + 1)
    return shared / (one[1] - one[0] + other[1] - other[0] + 2 - shared)


def _or_wrong(opinion: Opinion, truth: Opinion) -> Opinion:
    """Or a judge would gain by saying nothing of the hard examples."""
    return Opinion(correct=not truth.correct) if opinion.correct is None else opinion


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
