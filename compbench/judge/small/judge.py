"""The small judge, and the file that holds it."""

from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from compbench.errors import UsageError
from compbench.judge.evaluation import VIEWS, View, view_of
from compbench.judge.opinions import Opinion
from compbench.judge.pruning import Comparison, Frames
from compbench.judge.small.clues import Evidence, evidence
from compbench.judge.small.network import Inputs, Network, Usual
from compbench.judge.small.reading import Reading, read
from compbench.runs.files import read_versioned

import torch  # isort: skip  # after the network, which says how to install it

FORMAT_VERSION = 1


class Fitted(BaseModel, frozen=True):
    words: Usual
    lines: Usual
    weights: dict[str, list[Any]]

    def network(self) -> Network:
        network = Network()
        network.load_state_dict({name: torch.tensor(values) for name, values in self.weights.items()})
        return network


class Stored(BaseModel, frozen=True):
    format_version: int = FORMAT_VERSION
    pruning: Comparison
    views: dict[View, Fitted]
    """Each baseline is fitted on what it is shown."""


class SmallJudge:
    def __init__(self, stored: Stored) -> None:
        self._stored = stored
        self._networks = {view: stored.views[view].network() for view in VIEWS}
        self._last: tuple[Frames, Reading] | None = None

    @classmethod
    def open(cls, file: Path) -> Self:
        unreadable = f"{file} is no file that `compbench judge train` wrote. Name one, or another --judge."
        stored = read_versioned(file, Stored, FORMAT_VERSION, unreadable)
        try:
            return cls(stored)
        except (KeyError, TypeError, ValueError, RuntimeError):  # the weights do not fit the network
            raise UsageError(unreadable) from None

    def __call__(self, goal: str, frames: Frames) -> Opinion:
        if not self._last or self._last[0] is not frames:  # a video is usually judged for several goals
            self._last = frames, read(frames, self._stored.pruning)
        return self.weigh(evidence(goal, self._last[1]), view_of(goal, frames))

    def weigh(self, found: Evidence, view: View) -> Opinion:
        fitted = self._stored.views[view]
        with torch.no_grad():
            odds, claims = self._networks[view](Inputs.of(found, fitted.words, fitted.lines))
        if odds <= 0:
            return Opinion(correct=True)
        if not any(found.seconds):
            return Opinion(correct=False)
        return Opinion.at(int(torch.bincount(torch.tensor(found.seconds), claims.softmax(0)).argmax()))
