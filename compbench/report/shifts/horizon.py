"""The size at which half of an agent's shifts succeed.

Every curve that falls with size is tried, on a grid. Unlike a search for the best, that cannot fail to
converge when the passes and the failures do not overlap, which with few shifts is the usual case.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from math import inf, log, sqrt

import numpy as np
from scipy.special import expit, log_expit, stdtrit

from compbench.report.intervals import Floats, Sample, trials

BELOW, ABOVE = 0.0, inf
"""They stand for any size below the smallest that was played, and above the largest."""

_POINTS_TO_A_DOUBLING = 64
_BEYOND = np.geomspace(0.005, 1000, 60)
"""How far outside the sizes played a curve may cross a half, in log size. The farthest are all but flat."""
_REACHES = np.geomspace(0.01, 5000, 160)
"""About the largest log odds that a curve has at any size played."""
_USUAL_SLOPE = 3
"""The deviation of a half-normal prior, which keeps the fit from a cliff that few shifts cannot show."""


@dataclass(frozen=True)
class Horizon:
    """Each is a size between those played, or else `BELOW` or `ABOVE`."""

    at_least: float
    at_most: float
    """The same, unless shifts are missing."""
    low: float
    high: float
    fitted: Mapping[int, float]
    """The curve's success at each size. There is none while shifts are missing."""


def horizon(worst: Mapping[int, Sample], best: Mapping[int, Sample]) -> Horizon:
    """From the shifts of each size, with those that are missing as failures, and as passes.

    A pass at a small size can steepen the curve and so shorten the horizon. So it is not enough to let all
    the missing shifts pass or fail together: those of each size do so by themselves.
    """
    sizes = tuple(sorted(worst))
    ways = ({(float(it[size].scores.mean()), trials(it[size])) for it in (worst, best)} for size in sizes)
    first, *others = fits = [_fit(sizes, *np.array(way).T) for way in product(*ways)]
    return Horizon(
        at_least=min(fit.at_least for fit in fits),
        at_most=max(fit.at_most for fit in fits),
        low=min(fit.low for fit in fits),
        high=max(fit.high for fit in fits),
        fitted={} if others else first.fitted,
    )


@dataclass(frozen=True)
class _Curves:
    """A row for each size at which a curve crosses a half, and a column for each steepness."""

    crossings: Floats
    slopes: Floats
    logistic: Floats
    """The log chance of a pass at each size, and then of a failure."""
    weibull: Floats
    """The same for curves of the kind that a constant rate of error per case gives."""


@lru_cache(maxsize=4)
def _curves(sizes: Sequence[int]) -> _Curves:
    least, most = sizes[0], sizes[-1]
    steps = np.arange(int(np.log2(most / least) * _POINTS_TO_A_DOUBLING))
    between = np.union1d(least * 2 ** (steps / _POINTS_TO_A_DOUBLING), sizes)
    places = np.concatenate([log(least) - _BEYOND[::-1], np.log(between), log(most) + _BEYOND])
    distances = places[:, None] - np.log(sizes)
    slopes = _REACHES / (1 + np.abs(distances).max(axis=1, keepdims=True))
    odds = slopes[:, :, None] * distances[:, None, :]
    errors = log(2) * np.exp(-odds.clip(-100, 100))
    return _Curves(
        crossings=np.concatenate([np.full(len(_BEYOND), BELOW), between, np.full(len(_BEYOND), ABOVE)]),
        slopes=slopes,
        logistic=np.concatenate([log_expit(odds), log_expit(-odds)], axis=2),
        weibull=np.concatenate([-errors, np.log(-np.expm1(-errors))], axis=2),
    )


def _fit(sizes: tuple[int, ...], rates: Floats, worth: Floats) -> Horizon:
    curves, outcomes = _curves(sizes), np.concatenate([rates * worth, (1 - rates) * worth])
    logistic, weibull = curves.logistic @ outcomes, curves.weibull @ outcomes
    tempered = logistic - (curves.slopes / _USUAL_SLOPE) ** 2 / 2
    row, column = np.unravel_index(tempered.argmax(), tempered.shape)
    # However the curve runs, the shifts bracket no horizon unless they have come to a half.
    value = ABOVE if rates.min() > 0.5 else BELOW if rates.max() < 0.5 else float(curves.crossings[row])
    if (rates == 0.5).all():  # the best curve is flat, and crosses anywhere
        value = sqrt(sizes[0] * sizes[-1])

    profiles = np.array([logistic.max(axis=1), weibull.max(axis=1)])
    # With the usual chi-squared in place of t, seven shifts gave intervals that covered as little as 84%.
    shortfall = stdtrit(max(worth.sum() - 2, 1), 0.975) ** 2 / 2
    (rows,) = np.nonzero((profiles >= profiles.max(axis=1, keepdims=True) - shortfall).any(axis=0))
    low, high = curves.crossings[rows[0]], curves.crossings[rows[-1]]
    # The true end lies between the last row that is plausible and the next.
    if sizes[0] < low < ABOVE:
        low = curves.crossings[rows[0] - 1]
    if BELOW < high < sizes[-1]:
        high = curves.crossings[rows[-1] + 1]
    passes, failures = np.split(curves.logistic[row, column], 2)
    fitted = dict(zip(sizes, expit(passes - failures).tolist(), strict=True))
    return Horizon(value, value, min(float(low), value), max(float(high), value), fitted)
