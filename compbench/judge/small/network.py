"""The small judge's network. Each word and line is scored for suspicion, and the worst decides."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import log1p
from typing import Any

import numpy as np

from compbench.errors import missing_extra
from compbench.judge.small.clues import LINE_NUMBERS, MATCHES, WORD_NUMBERS, Clues, Evidence

try:
    import torch
except ModuleNotFoundError:
    raise missing_extra("video", "The small judge") from None

Usual = Mapping[str, Sequence[float]]
"""For a text: its mean matches in successes, and how well it is known. "Please" is seldom on the screen."""

_WIDTH = 48
_UNKNOWN = [0.0] * (MATCHES + 1)


def usual_in(successes: Iterable[Clues]) -> Usual:
    seen = defaultdict(list)
    for clues in successes:
        for text, context, numbers in zip(clues.texts, clues.contexts, clues.numbers, strict=True):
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
    def of(cls, evidence: Evidence, words: Usual, lines: Usual) -> "Inputs":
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
    sizes, nn = (numbers + 2 * (2 * MATCHES + 1), _WIDTH), torch.nn
    return nn.Sequential(
        nn.Linear(*sizes), nn.ReLU(), nn.Linear(_WIDTH, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, outputs)
    )


def _beside(clues: Clues, usual: Usual) -> Any:
    """The clues, what is usual for their texts and contexts, and by how much they fall short of that."""
    columns = [clues.numbers]
    for keys in clues.texts, clues.contexts:
        known = np.array([usual.get(key, _UNKNOWN) for key in keys], np.float32).reshape(-1, MATCHES + 1)
        columns += known, np.maximum(known[:, :MATCHES] - clues.numbers[:, :MATCHES], 0)
    return torch.from_numpy(np.hstack(columns))
