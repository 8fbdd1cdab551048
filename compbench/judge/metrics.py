"""How a judge's predictions compare with the truth. "Correct" is the positive class."""

from collections.abc import Sequence
from statistics import fmean
from typing import Self, get_args

from pydantic import BaseModel

from compbench.judge.counterfactuals import Fault
from compbench.judge.dataset import Example
from compbench.judge.predictions import Prediction

Pair = tuple[Example, Prediction]


class Metrics(BaseModel, frozen=True):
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
        judged = [(example.truth, _or_wrong(said, example.truth)) for example, said in pairs]
        failures = [(truth.span, said) for truth, said in judged if truth.span]
        return cls(
            examples=len(pairs),
            unparsed=sum(said.correct is None for _, said in pairs),
            false_accepts=_mean([bool(said.correct) for _, said in failures]),
            accuracy=_mean([truth.correct == said.correct for truth, said in judged]),
            precision=_mean([bool(truth.correct) for truth, said in judged if said.correct]),
            recall=_mean([bool(said.correct) for truth, said in judged if truth.correct]),
            temporal_iou=_mean([iou(span, said.span) for span, said in failures if said.span]),
            coverage=_mean([bool(said.span) for _, said in failures]),
        )


def by_fault(pairs: Sequence[Pair]) -> dict[str, Metrics]:
    """Each failure goes with the success that has the same video, so that chance is 50% in every row."""
    faults = {example.video: example.fault for example, _ in pairs if example.fault}
    present = (fault for fault in get_args(Fault) if fault in faults.values())
    return {fault: Metrics.of([it for it in pairs if faults.get(it[0].video) == fault]) for fault in present}


def iou(one: tuple[float, float], other: tuple[float, float]) -> float:
    """Both ends of a span count, so its length is end - start + 1."""
    shared = max(0, min(one[1], other[1]) - max(one[0], other[0]) + 1)
    return shared / (one[1] - one[0] + other[1] - other[0] + 2 - shared)


def _or_wrong(prediction: Prediction, truth: Prediction) -> Prediction:
    """Or a judge would gain by saying nothing of the hard examples."""
    return Prediction(correct=not truth.correct) if prediction.correct is None else prediction


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
