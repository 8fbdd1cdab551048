"""Asking a judge about a dataset's examples, with all or part of each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Literal, get_args

from pydantic import BaseModel

from compbench.errors import UsageError
from compbench.judge import video
from compbench.judge.dataset import Dataset, Example
from compbench.judge.journal import Journal
from compbench.judge.opinions import Judge, Opinion
from compbench.judge.pruning import Frames
from compbench.judge.scores import Scores, by_fault

View = Literal["whole", "video only", "last frame", "goal only"]
"""Those with the same frames come together, as a judge may remember the last that it read."""
VIEWS: tuple[View, ...] = get_args(View)

_Key = tuple[View, str, str]


class Judgement(BaseModel, frozen=True):
    judge: str
    view: View
    goal: str
    video: str
    opinion: Opinion


class Measures(BaseModel, frozen=True):
    all: Scores
    faults: dict[str, Scores]
    baselines: dict[View, Scores]


def view_of(goal: str, frames: Frames) -> View:
    if len(frames) < 2:
        return "last frame" if len(frames) else "goal only"
    return "whole" if goal else "video only"


@dataclass
class Evaluation:
    """A question that two examples share is asked once, and one that the journal holds is not asked."""

    dataset: Dataset
    judge: Judge
    name: str
    views: Sequence[View]
    out: Path | None

    def __post_init__(self) -> None:
        self._journal = Journal(self.out, Judgement) if self.out else None
        stored = self._journal.entries if self._journal else []
        for other in {each.judge for each in stored} - {self.name}:
            raise UsageError(f"{self.out} holds the opinions of {other}. Give --out a new file.")
        self._opinions = {(each.view, each.goal, each.video): each.opinion for each in stored}

    def ask(self, examples: Sequence[Example]) -> Iterator[Example]:
        for name, group in groupby(examples, key=lambda example: example.video):
            its = list(group)
            keys = dict.fromkeys(_key(example, view) for view in self.views for example in its)
            if unasked := [key for key in keys if key not in self._opinions]:
                frames = video.read(self.dataset.video(name))
                shown = {"last frame": frames[-1:], "goal only": frames[:0]}
                for key in unasked:
                    self._ask(key, shown.get(key[0], frames))
            yield from its

    def measure(self, examples: Sequence[Example]) -> Measures:
        pairs = {view: [(it, self._opinions[_key(it, view)]) for it in examples] for view in self.views}
        whole = pairs.pop("whole")
        baselines = {view: Scores.of(its) for view, its in pairs.items()}
        return Measures(all=Scores.of(whole), faults=by_fault(whole), baselines=baselines)

    def _ask(self, key: _Key, frames: Frames) -> None:
        view, goal, name = key
        self._opinions[key] = opinion = self.judge(goal, frames)
        if self._journal:
            self._journal.add(Judgement(judge=self.name, view=view, goal=goal, video=name, opinion=opinion))


def _key(example: Example, view: View) -> _Key:
    return view, "" if view == "video only" else example.goal, "" if view == "goal only" else example.video
