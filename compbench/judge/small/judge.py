"""The small judge, and the file that holds it. Each word and line is scored, and the worst decides."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import log1p
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import BaseModel

from compbench.errors import UsageError, missing_extra
from compbench.judge.evaluation import VIEWS, View, view_of
from compbench.judge.predictions import Prediction
from compbench.judge.pruning import Comparison, Frames
from compbench.judge.small.features import LINE_NUMBERS, MATCHES, WORD_NUMBERS, Evidence, Features, evidence
from compbench.judge.small.ocr import ScreenText, read
from compbench.runs.files import read_versioned

try:
    import torch
except ModuleNotFoundError:
    raise missing_extra("video", "The small judge") from None

Priors = Mapping[str, Sequence[float]]
"""For a text: its mean matches in successes, and how well it is known. "Please" is seldom on the screen."""

FORMAT_VERSION = 1
_WIDTH = 48
_UNKNOWN = [0.0] * (MATCHES + 1)


def priors_of(successes: Iterable[Features]) -> Priors:
    seen = defaultdict(list)
    for features in successes:
        for text, context, numbers in zip(features.texts, features.contexts, features.numbers, strict=True):
            seen[text].append(numbers[:MATCHES])
            seen[context].append(numbers[:MATCHES])
    return {
        text: [round(float(value), 3) for value in (*np.mean(rows, axis=0), log1p(len(rows)) / 4)]
        for text, rows in seen.items()
        if len(rows) > 1
    }


@dataclass(frozen=True)
class Inputs:
    words: Any
    lines: Any
    seconds: Any

    @classmethod
    def of(cls, evidence: Evidence, words: Priors, lines: Priors) -> "Inputs":
        seconds = torch.tensor(evidence.seconds, dtype=torch.long)
        return cls(_beside(evidence.words, words), _beside(evidence.lines, lines), seconds)


class Network(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.words, self.lines = _layers(WORD_NUMBERS, 1), _layers(LINE_NUMBERS, 2)

    def forward(self, inputs: Inputs) -> tuple[Any, Any]:
        """The log odds that the work is wrong, and each line's claim to show the first error."""
        suspicions, claims = self.lines(inputs.lines).T
        worst = torch.cat([self.words(inputs.words)[:, 0], suspicions, torch.zeros(1)]).logsumexp(0)
        return worst - 5, claims


def _layers(numbers: int, outputs: int) -> Any:
    nn, inputs = torch.nn, numbers + 2 * (2 * MATCHES + 1)
    hidden = nn.Linear(inputs, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, _WIDTH), nn.ReLU()
    return nn.Sequential(*hidden, nn.Linear(_WIDTH, outputs))


def _beside(features: Features, priors: Priors) -> Any:
    """The features, what is usual for their texts and contexts, and by how much they fall short of that."""
    columns = [features.numbers]
    for keys in features.texts, features.contexts:
        known = np.array([priors.get(key, _UNKNOWN) for key in keys], np.float32).reshape(-1, MATCHES + 1)
        columns += known, np.maximum(known[:, :MATCHES] - features.numbers[:, :MATCHES], 0)
    return torch.from_numpy(np.hstack(columns))


class Fitted(BaseModel, frozen=True):
    words: Priors
    lines: Priors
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
        self._last: tuple[Frames, ScreenText] | None = None

    @classmethod
    def open(cls, file: Path) -> Self:
        unreadable = f"{file} is no file that `compbench judge train` wrote. Name one, or another --judge."
        stored = read_versioned(file, Stored, FORMAT_VERSION, unreadable)
        try:
            return cls(stored)
        except (KeyError, TypeError, ValueError, RuntimeError):  # the weights do not fit the network
            raise UsageError(unreadable) from None

    def __call__(self, goal: str, frames: Frames) -> Prediction:
        if not self._last or self._last[0] is not frames:  # a video is usually judged for several goals
            self._last = frames, read(frames, self._stored.pruning)
        found, view = evidence(goal, self._last[1]), view_of(goal, frames)
        fitted = self._stored.views[view]
        with torch.no_grad():
            odds, claims = self._networks[view](Inputs.of(found, fitted.words, fitted.lines))
        if odds <= 0:
            return Prediction(correct=True)
        if not any(found.seconds):
            return Prediction(correct=False)
        return Prediction.at(int(torch.bincount(torch.tensor(found.seconds), claims.softmax(0)).argmax()))
