"""95% intervals for rates whose episodes are not independent.

Each is Wilson's interval, on the number of independent trials that the data are worth.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]

_Z = float(ndtri(0.975))
# Near 0% and 100% the families look alike only because so few episodes differ. Taken at its word, such a
# sample gives intervals that cover as little as half the time.
_LEAST_CORRELATION = 0.1


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Interval(Estimate):
    low: float
    high: float


@dataclass(frozen=True)
class Sample:
    """For each instance: its mean over its graded repeats, how many those are, and its family's number."""

    scores: Floats
    repeats: Floats
    families: Codes


Method = Callable[[Sample], Interval]


def _wilson(rate: float, trials: float) -> Interval:
    pull = _Z**2 / trials
    centre = (rate + pull / 2) / (1 + pull)
    half = sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    # Rounding must not move an end off 0 or 1.
    return Interval(rate, centre - half if rate > 0 else 0.0, centre + half if rate < 1 else 1.0)


def by_instance(sample: Sample) -> Interval:
    """For new instances of the same families. Repeats count for as much as they disagree."""
    instances, rate = len(sample.scores), float(sample.scores.mean())
    # The 1s stand for an instance whose repeats all agree, which decides the matter at 0% and 100%.
    share = (instances * sample.scores.var() + 1) / (instances * rate * (1 - rate) + 1)
    return _wilson(rate, min(instances / float(share), float(sample.repeats.sum())))


def by_family(sample: Sample) -> Interval:
    """For new families of the same kind. Every instance weighs the same."""
    sizes, means = _families(sample.scores, sample.families)
    return _clustered(float(sample.scores.mean()), means, sizes, sizes / sizes.sum())


def family_mean(sample: Sample) -> Interval:
    """As `by_family`, but every family weighs the same."""
    sizes, means = _families(sample.scores, sample.families)
    return _clustered(float(means.mean()), means, sizes, np.full(len(sizes), 1 / len(sizes)))


def _families(scores: Floats, families: Codes) -> tuple[Floats, Floats]:
    sizes = np.bincount(families).astype(float)
    return sizes[sizes > 0], np.bincount(families, scores)[sizes > 0] / sizes[sizes > 0]


def _clustered(rate: float, means: Floats, sizes: Floats, weights: Floats) -> Interval:
    families = float(1 / np.sum(weights**2))
    if families < 2:
        return _wilson(rate, families)
    # Both are variances of the rate, as multiples of one trial's.
    least = np.sum(weights**2 * (_LEAST_CORRELATION + (1 - _LEAST_CORRELATION) / sizes))
    seen = np.sum((weights * (means - rate)) ** 2 / (1 - weights)) / (rate * (1 - rate) or 1)
    trials = (_Z / stdtrit(families - 1, 0.975)) ** 2 / max(seen, least)
    # At worst a family passes or fails as one, and is then still one trial.
    return _wilson(rate, max(float(trials), families))


def difference(changes: Sample, method: Method) -> Interval:
    """The mean of paired changes, as gains less losses, so that pairs which all agree still leave doubt."""
    gains, losses = changes.scores.clip(min=0), (-changes.scores).clip(min=0)
    gain, loss = (method(Sample(part, changes.repeats, changes.families)) for part in (gains, losses))
    if method is not by_instance:
        gains, losses = (_families(part, changes.families)[1] for part in (gains, losses))
    # An instance that gains cannot lose, so a positive correlation is taken for chance.
    tie = min(float(np.corrcoef(gains, losses)[0, 1]), 0) if gains.var() and losses.var() else 0

    def reach(a: float, b: float) -> float:
        return sqrt(a**2 + b**2 - 2 * tie * a * b)

    value = gain.value - loss.value
    return Interval(
        value,
        value - reach(gain.value - gain.low, loss.high - loss.value),
        value + reach(gain.high - gain.value, loss.value - loss.low),
    )
