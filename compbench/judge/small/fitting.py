"""Fitting the small judge. It learns from goals, pixels and labels alone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from compbench.judge import video
from compbench.judge.dataset import Dataset, Example
from compbench.judge.evaluation import View
from compbench.judge.pruning import Comparison
from compbench.judge.small.features import Evidence, evidence
from compbench.judge.small.judge import Fitted, Inputs, Network, Priors, priors_of
from compbench.judge.small.ocr import ScreenText, read
from compbench.runs.workers import local_count, process_pool
from compbench.world.dice import Dice

import torch  # isort: skip  # after the judge, which says how to install it

EPOCHS, FEWEST_UPDATES, BATCH, LEARNING_RATE = 20, 200, 8, 3e-3


@dataclass(frozen=True)
class Sample:
    company: str
    step: int | None
    views: Mapping[View, Evidence]


def samples(
    dataset: Dataset, examples: Sequence[Example], pruning: Comparison, workers: int | None
) -> Iterator[Sample]:
    # An episode's two videos go to one worker, which then knows most lines of the second from the first.
    episodes = [list(its) for _, its in groupby(examples, key=lambda example: (example.task, example.seed))]
    with process_pool(local_count(workers, len(episodes))) as pool:
        for future in [pool.schedule(_samples_of, [dataset, its, pruning]) for its in episodes]:
            yield from future.result()


def _samples_of(dataset: Dataset, examples: Sequence[Example], pruning: Comparison) -> list[Sample]:
    videos = ((name, video.read(dataset.video(name))) for name in dict.fromkeys(it.video for it in examples))
    texts = {name: (read(frames, pruning), read(frames[-1:], pruning)) for name, frames in videos}

    def views(goal: str, whole: ScreenText, last: ScreenText) -> dict[View, Evidence]:
        return {
            "whole": evidence(goal, whole),
            "last frame": evidence(goal, last),
            "goal only": evidence(goal, []),
            "video only": evidence("", whole),
        }

    return [Sample(it.company, it.step, views(it.goal, *texts[it.video])) for it in examples]


def fit(samples: Sequence[Sample], view: View) -> Fitted:
    """A sample is told only what is usual in the other companies, as it would be in a new one."""
    companies = {sample.company for sample in samples}
    elsewhere = {one: _priors([it for it in samples if it.company != one], view) for one in companies}
    rows = [(Inputs.of(sample.views[view], *elsewhere[sample.company]), sample.step) for sample in samples]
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
    words, lines = _priors(samples, view)
    weights = {name: values.tolist() for name, values in network.state_dict().items()}
    return Fitted(words=words, lines=lines, weights=weights)


def _priors(samples: Sequence[Sample], view: View) -> tuple[Priors, Priors]:
    successes = [sample.views[view] for sample in samples if sample.step is None]
    return priors_of(each.words for each in successes), priors_of(each.lines for each in successes)


def _loss(network: Network, inputs: Inputs, step: int | None) -> Any:
    odds, claims = network(inputs)
    if step is None:
        return torch.nn.functional.softplus(odds)
    at_step = claims[inputs.seconds == step]
    timing = claims.logsumexp(0) - at_step.logsumexp(0) if len(at_step) else 0
    return torch.nn.functional.softplus(-odds) + timing / 2
