"""95% intervals for rates whose episodes are not independent.

A rate gets Wilson's interval, on the number of independent trials that the data are worth.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit

Floats = NDArray[np.float64]

_Z = float(ndtri(0.975))
# Near 0% and 100% the families look alike only because so few episodes differ. Taken at its word, such a
# sample gives intervals that cover as little as half the time.
_LEAST_CORRELATION = 0.1
_LEAST_IN_A_SHIFT = 0.01


@dataclass(frozen=True)
class Interval:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Sample:
    """For each instance: its mean over its repeats, how many those are, and its family, from 0 up."""

    scores: Floats
    repeats: Floats
    families: NDArray[np.intp]


Method = Callable[[Sample], Interval]


def _wilson(rate: float, worth: float) -> Interval:
    pull = _Z**2 / worth
    centre = (rate + pull / 2) / (1 + pull)
    half = sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    # Rounding must not move an end off 0 or 1.
    return Interval(rate, centre - half if rate > 0 else 0.0, centre + half if rate < 1 else 1.0)


def by_instance(sample: Sample) -> Interval:
    """For new instances of the same families."""
    return _wilson(float(sample.scores.mean()), trials(sample))


def trials(sample: Sample) -> float:
    """How many independent ones it is worth. Repeats count for as much as they disagree."""
    instances, rate = len(sample.scores), sample.scores.mean()
    # The 1s stand for an instance whose repeats all agree, which decides the matter at 0% and 100%.
    share = (instances * sample.scores.var() + 1) / (instances * rate * (1 - rate) + 1)
    return float(min(instances / share, sample.repeats.sum()))


def by_family(sample: Sample) -> Interval:
    """For new families of the same kind. Every instance weighs the same."""
    sizes, means = _families(sample)
    return _clustered(float(sample.scores.mean()), means, sizes, sizes / sizes.sum())


def family_mean(sample: Sample) -> Interval:
    """As `by_family`, but every family weighs the same."""
    sizes, means = _families(sample)
    return _clustered(float(means.mean()), means, sizes, np.full(len(sizes), 1 / len(sizes)))


def by_shift(counted: Floats, cases: Floats) -> Interval:
    """For a share of the cases of new shifts. It is given each instance's count, and out of how many."""
    rate = float(counted.sum() / cases.sum())
    return _clustered(rate, counted / cases, cases.clip(min=1), cases / cases.sum(), _LEAST_IN_A_SHIFT)


def _families(sample: Sample) -> tuple[Floats, Floats]:
    """The size and the mean of each."""
    sizes = np.bincount(sample.families).astype(float)
    return sizes, np.bincount(sample.families, sample.scores) / sizes


def _worth(weights: Floats) -> float:
    """How many families of equal weight would tell as much."""
    return float(1 / np.sum(weights**2))


def _doubt(families: float) -> float:
    """By how much a variance must grow when it is itself estimated from so few families."""
    return float(stdtrit(families - 1, 0.975) / _Z) ** 2


def _variance(mean: float, means: Floats, weights: Floats) -> float:
    """Of a weighted mean of families. The divisor makes up for the pull of a heavy family on that mean."""
    return float(np.sum((weights * (means - mean)) ** 2 / (1 - weights)))


def _clustered(
    rate: float, means: Floats, sizes: Floats, weights: Floats, correlation: float = _LEAST_CORRELATION
) -> Interval:
    if (families := _worth(weights)) < 2:
        return _wilson(rate, families)
    # Both are variances of the rate, as multiples of one trial's.
    least = np.sum(weights**2 * (correlation + (1 - correlation) / sizes))
    seen = _variance(rate, means, weights) / (rate * (1 - rate) or 1)
    worth = 1 / (_doubt(families) * max(seen, least))
    # At worst a family passes or fails as one, and is then still one trial.
    return _wilson(rate, max(float(worth), families))


def change_by_instance(changes: Sample) -> Interval:
    return _change(changes, lambda count: count)


def change_by_family(changes: Sample) -> Interval:
    """The trials are cut by as much as the families' changes vary more than the instances' would explain."""
    sizes, means = _families(changes)
    weights, scores = sizes / sizes.sum(), changes.scores
    if (families := _worth(weights)) < 2:
        return _change(changes, lambda _: families)
    excess = _variance(float(scores.mean()), means, weights) * len(scores) / (float(scores.var()) or 1)
    return _change(changes, lambda count: max(count / max(excess * _doubt(families), 1), families))


def _change(changes: Sample, worth: Callable[[float], float]) -> Interval:
    """The mean of paired changes, as gains less losses, so that pairs which all agree still leave doubt."""
    gains, losses = changes.scores.clip(min=0), (-changes.scores).clip(min=0)
    parts = [replace(changes, scores=part) for part in (gains, losses)]
    gain, loss = (_wilson(float(part.scores.mean()), worth(trials(part))) for part in parts)
    correlation = float(np.corrcoef(gains, losses)[0, 1]) if gains.var() and losses.var() else 0

    def reach(a: float, b: float) -> float:
        return sqrt(a**2 + b**2 - 2 * correlation * a * b)

    value = gain.value - loss.value
    below = reach(gain.value - gain.low, loss.high - loss.value)
    above = reach(gain.high - gain.value, loss.value - loss.low)
    return Interval(value, value - below, value + above)
