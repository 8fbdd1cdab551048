"""Fitting the small judge. It learns from goals, pixels and labels alone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from compbench.judge import video
from compbench.judge.dataset import Dataset, Example
from compbench.judge.evaluation import View
from compbench.judge.pruning import Comparison
from compbench.judge.small.clues import Evidence, evidence
from compbench.judge.small.judge import Fitted, Stored
from compbench.judge.small.network import Inputs, Network, Usual, usual_in
from compbench.judge.small.reading import read
from compbench.runs.workers import local_count, process_pool
from compbench.world.dice import Dice

import torch  # isort: skip  # after the network, which says how to install it

EPOCHS, FEWEST_UPDATES, BATCH, LEARNING_RATE = 20, 200, 8, 3e-3


@dataclass(frozen=True)
class Lesson:
    company: str
    step: int | None
    views: Mapping[View, Evidence]


def lessons(
    dataset: Dataset, examples: Sequence[Example], pruning: Comparison, workers: int | None
) -> Iterator[Lesson]:
    # Twins go to one worker, which then knows most lines of the second from the first.
    quartets = [list(its) for _, its in groupby(examples, key=lambda example: (example.task, example.seed))]
    with process_pool(local_count(workers, len(quartets))) as pool:
        futures = [
            pool.schedule(_lessons_of, [its, {it.video: dataset.video(it.video) for it in its}, pruning])
            for its in quartets
        ]
        for future in futures:
            yield from future.result()


def _lessons_of(examples: Sequence[Example], files: Mapping[str, Path], pruning: Comparison) -> list[Lesson]:
    videos = ((name, video.read(file)) for name, file in files.items())
    readings = {name: (read(frames, pruning), read(frames[-1:], pruning)) for name, frames in videos}
    return [
        Lesson(
            example.company,
            example.step,
            {
                "whole": evidence(example.goal, readings[example.video][0]),
                "last frame": evidence(example.goal, readings[example.video][1]),
                "goal only": evidence(example.goal, []),
                "video only": evidence("", readings[example.video][0]),
            },
        )
        for example in examples
    ]


def fit_all(lessons: Sequence[Lesson]) -> Iterator[tuple[View, Fitted]]:
    return ((view, fit(lessons, view)) for view in lessons[0].views)


def stored(views: dict[View, Fitted], pruning: Comparison) -> bytes:
    return Stored(pruning=pruning, views=views).model_dump_json().encode()


def fit(lessons: Sequence[Lesson], view: View) -> Fitted:
    """A lesson is told only what is usual in the other companies, as it would be in a new one."""
    companies = {lesson.company for lesson in lessons}
    elsewhere = {one: _usual([it for it in lessons if it.company != one], view) for one in companies}
    rows = [(Inputs.of(lesson.views[view], *elsewhere[lesson.company]), lesson.step) for lesson in lessons]
    torch.manual_seed(0)
    torch.set_num_threads(1)  # the matrices are too small to share, and the result then repeats
    network, dice, starts = Network(), Dice(view), range(0, len(rows), BATCH)
    optimiser = torch.optim.AdamW(network.parameters(), LEARNING_RATE, weight_decay=0.05)
    epochs = max(EPOCHS, FEWEST_UPDATES // len(starts))
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, epochs * len(starts))
    for _ in range(epochs):
        dice.shuffle(rows)
        for start in starts:
            optimiser.zero_grad()
            torch.stack([_loss(network, *row) for row in rows[start : start + BATCH]]).mean().backward()
            optimiser.step()
            schedule.step()
    words, lines = _usual(lessons, view)
    weights = {name: values.tolist() for name, values in network.state_dict().items()}
    return Fitted(words=words, lines=lines, weights=weights)


def _usual(lessons: Sequence[Lesson], view: View) -> tuple[Usual, Usual]:
    successes = [lesson.views[view] for lesson in lessons if lesson.step is None]
    return usual_in(each.words for each in successes), usual_in(each.lines for each in successes)


def _loss(network: Network, inputs: Inputs, step: int | None) -> Any:
    odds, claims = network(inputs)
    if step is None:
        return torch.nn.functional.softplus(odds)
    at_step = claims[inputs.seconds == step]
    timing = claims.logsumexp(0) - at_step.logsumexp(0) if len(at_step) else 0
    return torch.nn.functional.softplus(-odds) + timing / 2
