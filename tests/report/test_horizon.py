"""With -s, the simulations print the coverage and bias that docs/report.md gives."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_expit

from compbench.report.intervals import Sample, by_shift
from compbench.report.shifts.horizon import ABOVE, BELOW, horizon

TRIALS = 200
DESIGNS = {
    "l4": {4: 30, 16: 30, 64: 15},
    "l4 and l4-long": {4: 30, 16: 30, 64: 15, 256: 6, 1024: 3},
    "l4-long": {256: 6, 1024: 3},
    "one role of l4": {4: 10, 16: 10, 64: 5},
    "small": {16: 12, 64: 6, 256: 3},
    "one role of small": {16: 4, 64: 2, 256: 1},
}
"""How many shifts each has of each size."""


def logistic(slope):
    return lambda size: 1 / (1 + size**slope)


AGENTS = {
    "shallow": [logistic(0.7)],
    "middling": [logistic(1.4)],
    "steep": [logistic(3)],
    "constant rate": [lambda size: 2**-size],
    "unlike roles": [lambda size, by=by: 1 / (1 + (size * by) ** 1.4) for by in (1 / 3, 1, 3)],
}
"""Each role's chance of a pass, at so many times the horizon."""


def sample(scores, repeats=1):
    return Sample(np.array(scores, float), np.full(len(scores), float(repeats)), np.zeros(len(scores), int))


def samples(*played):
    """Each is a size, its passes and its shifts."""
    return {size: sample([1] * passes + [0] * (shifts - passes)) for size, passes, shifts in played}


@cache
def estimate(*played):
    return horizon(samples(*played), samples(*played))


@pytest.mark.parametrize(
    "played",
    [((4, 28, 30), (16, 19, 30), (64, 3, 15)), ((16, 11, 12), (64, 4, 6), (256, 1, 3), (1024, 0, 3))],
)
def test_it_is_where_the_logistic_fit_crosses_a_half(played):
    sizes, passes, shifts = np.array(played).T

    def loss(curve):
        odds = curve[1] * (curve[0] - np.log(sizes))
        return curve[1] ** 2 / 18 - np.sum(passes * log_expit(odds) + (shifts - passes) * log_expit(-odds))

    crossing, slope = minimize(loss, [3, 1]).x
    found = estimate(*played)
    assert found.at_least == found.at_most == pytest.approx(np.exp(crossing), rel=0.02)
    assert found.fitted[16] == pytest.approx(1 / (1 + (16 / np.exp(crossing)) ** slope), abs=0.01)


def test_passes_and_failures_that_do_not_overlap_leave_the_whole_gap_between_them_open():
    found = estimate((4, 30, 30), (16, 30, 30), (64, 15, 15), (256, 0, 15))
    assert found.at_least == pytest.approx(128, rel=0.1)
    assert (found.low, found.high) == (64, 256)


@pytest.mark.parametrize(
    ("played", "value", "low", "high"),
    [
        (((4, 30, 30), (16, 30, 30), (64, 15, 15)), ABOVE, ABOVE, ABOVE),
        (((4, 0, 30), (16, 0, 30), (64, 0, 15)), BELOW, BELOW, BELOW),
        (((16, 10, 10),), ABOVE, ABOVE, ABOVE),
        (((16, 5, 5),), ABOVE, BELOW, ABOVE),  # a coin does that once in 16 times, either way up
        (((16, 1, 4),), BELOW, BELOW, ABOVE),
        (((16, 2, 4),), 16, BELOW, ABOVE),
        (((4, 1, 1), (1024, 1, 1)), ABOVE, BELOW, ABOVE),
        (((4, 4, 10), (16, 7, 10), (64, 5, 5)), ABOVE, BELOW, ABOVE),  # success rises
        (((4, 0, 10), (16, 1, 10), (64, 3, 5)), BELOW, BELOW, BELOW),
    ],
)
def test_no_number_is_given_beyond_the_sizes_played(played, value, low, high):
    found = estimate(*played)
    assert (found.at_least, found.low, found.high) == (value, low, high)


def test_a_curve_that_crosses_a_half_where_the_shifts_never_did_gives_no_number():
    found = estimate((4, 100, 100), (16, 55, 100), (64, 52, 100))
    assert found.fitted[64] < 0.5
    assert found.at_least == found.high == ABOVE


def test_repeats_count_for_as_much_as_they_disagree():
    def interval(small, large, repeats):
        played = {16: sample(small, repeats), 256: sample(large, repeats)}
        return (found := horizon(played, played)).low, found.high

    alike = [1] * 9 + [0], [0] * 9 + [1]
    assert interval(*alike, 20) == interval(*alike, 1)
    (low, high), (wider_low, wider_high) = interval([0.9] * 10, [0.1] * 10, 10), interval(*alike, 10)
    assert wider_low < low < 64 < high < wider_high


def test_the_range_holds_every_way_in_which_the_missing_shifts_could_go():
    known, missing = ((4, 6, 10), (16, 9, 10), (64, 5, 10), (256, 4, 10)), (4, 1, 0, 1)

    def played(passes):
        return [(size, sure + more, shifts) for (size, sure, shifts), more in zip(known, passes, strict=True)]

    found = horizon(samples(*known), samples(*played(missing)))
    ways = [estimate(*played(way)) for way in product(*(range(count + 1) for count in missing))]
    values = [way.at_least for way in ways]
    assert (found.at_least, found.at_most, found.fitted) == (min(values), max(values), {})
    assert all(found.low <= way.low and way.high <= found.high for way in ways)
    assert found.at_least < values[0]  # so all of them failing is not the worst case


def simulate(random, design, roles, true):
    """The estimates for an agent of that horizon. Its roles take turns."""
    chances = {size: [roles[n % len(roles)](size / true) for n in range(its)] for size, its in design.items()}
    passes = [(random.random((TRIALS, len(its))) < its).sum(axis=1) for its in chances.values()]
    return [estimate(*zip(design, run, design.values(), strict=True)) for run in zip(*passes, strict=True)]


@pytest.mark.parametrize("name", DESIGNS)
def test_it_finds_the_horizon_of_a_simulated_agent(name):
    random, design = np.random.default_rng(0), DESIGNS[name]
    least, most, coverages, biases, widths = min(design), max(design), [], {}, []
    agents = {it: roles for it, roles in AGENTS.items() if len(roles) == 1 or "one role" not in name}
    for (agent, roles), place in product(agents.items(), (0.1, 0.3, 0.5, 0.7, 0.9)):
        found = simulate(random, design, roles, true := least * (most / least) ** place)
        coverages.append(np.mean([it.low <= true <= it.high for it in found]))
        if 0.2 < place < 0.8:
            biases.setdefault(agent, []).append(np.median([it.at_least for it in found]) / true)
            widths += [it.high / it.low if it.low and it.high < ABOVE else ABOVE for it in found]
    bias = {agent: round(float(np.exp(np.log(its).mean())), 2) for agent, its in biases.items()}
    print(f"\n{name}: mean {np.mean(coverages):.1%}, {min(coverages):.1%} to {max(coverages):.1%}", end="; ")
    print(f"median estimate over truth {bias}; median high over low {np.median(widths):.1f}")
    assert min(coverages) >= 0.9
    assert np.mean(coverages) >= 0.95
    most_bias = 1.2 if sum(design.values()) > 20 else 1.33  # few shifts allow only a few estimates
    assert all(1 / most_bias <= each <= most_bias for each in bias.values())
    if sum(design.values()) >= 75:  # an interval can also be too wide
        assert np.median(widths) < 5


@pytest.mark.parametrize("name", DESIGNS)
def test_the_interval_covers_an_agent_that_stops_dead_at_some_size(name):
    design = DESIGNS[name]
    for true in np.geomspace(min(design) * 1.001, max(design) / 1.001, 25):
        found = estimate(*((size, shifts * (size < true), shifts) for size, shifts in design.items()))
        assert found.low <= true <= found.high


@pytest.mark.parametrize("name", DESIGNS)
def test_a_horizon_beyond_the_sizes_is_seldom_ruled_out(name):
    random, design = np.random.default_rng(0), DESIGNS[name]
    for roles in (AGENTS["middling"], AGENTS["constant rate"]):
        assert np.mean([it.high == ABOVE for it in simulate(random, design, roles, max(design) * 1.2)]) >= 0.9
        assert np.mean([it.low == BELOW for it in simulate(random, design, roles, min(design) / 1.2)]) >= 0.9


ERRORS = {
    "independent": lambda random, sizes, rate: random.binomial(sizes, rate),
    "in fours": lambda random, sizes, rate: 4 * random.binomial(sizes // 4, rate),
    "by the shift": lambda random, sizes, rate: random.binomial(
        sizes, random.beta(1, 1 / rate - 1, sizes.shape)
    ),
}


def coverages_of(errors):
    random, coverages = np.random.default_rng(0), []
    for design, rate in product(DESIGNS.values(), (0.002, 0.01, 0.05, 0.2)):
        sizes = np.repeat(list(design), list(design.values()))
        runs = errors(random, np.tile(sizes, (TRIALS, 1)), rate)
        intervals = (by_shift(wrong, sizes.astype(float)) for wrong in runs)
        coverages.append(np.mean([it.low <= rate <= it.high for it in intervals]))
    print(f"\nmean {np.mean(coverages):.1%}, {min(coverages):.1%} to {max(coverages):.1%}")
    return coverages


@pytest.mark.parametrize("errors", ERRORS)
def test_the_interval_by_shift_covers_the_rate_of_error(errors):
    coverages = coverages_of(ERRORS[errors])
    assert min(coverages) >= 0.88
    assert np.mean(coverages) >= 0.95


def test_it_covers_less_if_the_errors_all_come_from_a_few_shifts_that_are_abandoned():
    def abandoned(random, sizes, rate):
        return (random.random(sizes.shape) < 2 * rate) * random.integers(0, sizes + 1)

    assert np.mean(coverages_of(abandoned)) >= 0.8


def test_shifts_that_are_right_or_wrong_as_one_are_a_trial_each():
    found = by_shift(np.array([0, 64.0] * 5), np.full(10, 64.0))
    assert (found.low, found.high) == pytest.approx((0.2366, 0.7634), abs=5e-4)


def test_no_error_in_twenty_shifts_of_64_is_worth_689_cases():
    # 1280 / (1 + 63 * 0.01) * (1.960 / 2.093) ** 2 = 688.6, and 3.841 / (688.6 + 3.841) = 0.00555.
    assert by_shift(np.zeros(20), np.full(20, 64.0)).high == pytest.approx(0.00555, abs=1e-5)
