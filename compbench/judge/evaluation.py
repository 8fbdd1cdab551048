"""Asking a judge about a dataset's examples, with all or part of each, and measuring its predictions."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import Literal, Self, get_args

from pydantic import BaseModel

from compbench.errors import UsageError
from compbench.judge import video
from compbench.judge.checkpoint import Checkpoint
from compbench.judge.counterfactuals import Fault
from compbench.judge.dataset import Dataset, Example
from compbench.judge.predictions import Judge, Prediction
from compbench.judge.pruning import Frames

View = Literal["whole", "video only", "last frame", "goal only"]
"""Those with the same frames come together, as a judge may remember the last that it read."""
VIEWS: tuple[View, ...] = get_args(View)


Pair = tuple[Example, Prediction]


class Metrics(BaseModel, frozen=True):
    """A share is None if there is nothing to take it of. An unparsed reply counts as the wrong verdict.

    "Correct" is the positive class.
    """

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


class StoredReply(BaseModel, frozen=True):
    judge: str
    view: View
    goal: str
    video: str
    opinion: Prediction


class Results(BaseModel, frozen=True):
    all: Metrics
    faults: dict[str, Metrics]
    baselines: dict[View, Metrics]


def view_of(goal: str, frames: Frames) -> View:
    if len(frames) < 2:
        return "last frame" if len(frames) else "goal only"
    return "whole" if goal else "video only"


class Evaluation:
    """A question that two examples share is asked once, and one that the checkpoint holds is not asked."""

    def __init__(self, judge: Judge, name: str, views: Sequence[View], out: Path | None) -> None:
        self._judge, self._name, self._views = judge, name, views
        self._checkpoint = Checkpoint(out, StoredReply) if out else None
        stored = self._checkpoint.entries if self._checkpoint else []
        for other in {each.judge for each in stored} - {name}:
            raise UsageError(f"{out} holds the predictions of {other}. Give --out a new file.")
        self._predictions = {(each.view, each.goal, each.video): each.opinion for each in stored}

    def ask(self, dataset: Dataset, examples: Sequence[Example]) -> Iterator[Example]:
        for name, group in groupby(examples, key=lambda example: example.video):
            its = list(group)
            keys = dict.fromkeys(_key(example, view) for view in self._views for example in its)
            if unasked := [key for key in keys if key not in self._predictions]:
                frames = video.read(dataset.video(name))
                shown = {"last frame": frames[-1:], "goal only": frames[:0]}
                for view, goal, file in unasked:
                    said = self._predictions[view, goal, file] = self._judge(goal, shown.get(view, frames))
                    if self._checkpoint:
                        reply = StoredReply(judge=self._name, view=view, goal=goal, video=file, opinion=said)
                        self._checkpoint.add(reply)
            yield from its

    def measure(self, examples: Sequence[Example]) -> Results:
        pairs = {view: [(it, self._predictions[_key(it, view)]) for it in examples] for view in self._views}
        whole = pairs.pop("whole")
        baselines = {view: Metrics.of(its) for view, its in pairs.items()}
        return Results(all=Metrics.of(whole), faults=by_fault(whole), baselines=baselines)


def _key(example: Example, view: View) -> tuple[View, str, str]:
    return view, "" if view == "video only" else example.goal, "" if view == "goal only" else example.video
