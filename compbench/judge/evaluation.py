"""Asking a judge about a dataset's examples, with all or part of each."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Literal, get_args

from pydantic import BaseModel

from compbench.errors import UsageError
from compbench.judge import video
from compbench.judge.checkpoint import Checkpoint
from compbench.judge.dataset import Dataset, Example
from compbench.judge.metrics import Metrics, by_fault
from compbench.judge.predictions import Judge, Prediction
from compbench.judge.pruning import Frames

View = Literal["whole", "video only", "last frame", "goal only"]
"""Those with the same frames come together, as a judge may remember the last that it read."""
VIEWS: tuple[View, ...] = get_args(View)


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
                    self._ask(view, goal, file, shown.get(view, frames))
            yield from its

    def measure(self, examples: Sequence[Example]) -> Results:
        pairs = {view: [(it, self._predictions[_key(it, view)]) for it in examples] for view in self._views}
        whole = pairs.pop("whole")
        baselines = {view: Metrics.of(its) for view, its in pairs.items()}
        return Results(all=Metrics.of(whole), faults=by_fault(whole), baselines=baselines)

    def _ask(self, view: View, goal: str, file: str, frames: Frames) -> None:
        self._predictions[view, goal, file] = said = self._judge(goal, frames)
        if self._checkpoint:
            reply = StoredReply(judge=self._name, view=view, goal=goal, video=file, opinion=said)
            self._checkpoint.add(reply)


def _key(example: Example, view: View) -> tuple[View, str, str]:
    return view, "" if view == "video only" else example.goal, "" if view == "goal only" else example.video
