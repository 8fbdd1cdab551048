"""With -s, the simulations print the coverage that docs/report.md gives."""

from functools import cache

import numpy as np
import pytest

from compbench.report.intervals import (
    Sample,
    by_family,
    by_instance,
    change_by_family,
    change_by_instance,
    family_mean,
)
from compbench.task.registry import get_task
from compbench.task.suites import suite

TRIALS = 400
RATES = (0.03, 0.15, 0.5, 0.9)


def sample(scores, repeats=1, families=None):
    families = np.zeros(len(scores), int) if families is None else np.array(families)
    return Sample(np.array(scores, float), np.full(len(scores), float(repeats)), families)


def ends(interval):
    return pytest.approx((interval.low, interval.high), abs=5e-4)


@pytest.mark.parametrize(
    ("passes", "instances", "wilson"),
    [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (1, 29, (0.0061, 0.1718)), (20, 20, (0.8389, 1))],
)
def test_without_repeats_the_interval_by_instance_is_wilsons(passes, instances, wilson):
    assert ends(by_instance(sample([1] * passes + [0] * (instances - passes)))) == wilson


def test_repeats_that_agree_add_nothing():
    assert ends(by_instance(sample([0] * 20, repeats=50))) == (0, 0.1611)
    assert ends(by_instance(sample([0, 1] * 5, repeats=50))) == (0.2366, 0.7634)


def test_repeats_that_disagree_count_at_most_as_episodes():
    assert ends(by_instance(sample([0.5] * 50, repeats=2))) == (0.4038, 0.5962)  # 50 of 100


def test_one_family_is_one_trial_however_large():
    assert ends(by_family(sample([1] * 500))) == (0.2065, 1)


def test_families_that_pass_or_fail_as_one_are_a_trial_each():
    families = np.repeat(range(10), 30)
    assert ends(by_family(sample(families % 2, families=families))) == (0.2366, 0.7634)


def test_no_success_in_twenty_families_of_ten_is_worth_92_trials():
    # 200 / (1 + 9 * 0.1) * (1.960 / 2.093) ** 2 = 92.3, and 3.841 / (92.3 + 3.841) = 0.040.
    assert ends(by_family(sample([0] * 200, families=np.repeat(range(20), 10)))) == (0, 0.04)


def test_pairs_that_all_agree_leave_doubt():
    assert ends(change_by_instance(sample([0] * 20))) == (-0.1611, 0.1611)
    assert ends(change_by_family(sample([0] * 20, families=[0, 1, 2, 3] * 5))) == (-0.1611, 0.1611)


def test_families_that_change_as_one_are_a_trial_each():
    families = np.repeat(range(10), 30)
    # Gains are 5 of 10 (0.2366 to 0.7634), losses 0 of 10 (to 0.2775), and hypot(0.2634, 0.2775) = 0.3826.
    assert ends(change_by_family(sample(families % 2, families=families))) == (0.1174, 0.7634)
    assert ends(change_by_family(sample([0] * 300))) == (-0.7935, 0.7935)


@cache
def shape(name, level, skill=None):
    """The family of each instance, as a number."""
    tasks = [get_task(id) for id, _ in suite(name)]
    names = [task.family for task in tasks if task.level == level and skill in (None, task.skill)]
    return np.unique(names, return_inverse=True)[1]


def chances(random, means, correlation):
    """Draws around the means, such that two trials at one draw have that correlation."""
    means, spread = np.clip(means, 1e-6, 1 - 1e-6), 1 / correlation - 1
    return random.beta(means * spread, (1 - means) * spread)


def level_chances(random, families, rate, correlation):
    return chances(random, np.full((TRIALS, families.max() + 1), rate), correlation)[:, families]


def play(random, instance_chances, repeats):
    return random.binomial(repeats, instance_chances) / repeats


def covered(method, trials, repeats, families, truth):
    intervals = (method(sample(scores, repeats, families)) for scores in trials)
    return np.mean([interval.low <= truth <= interval.high for interval in intervals])


def check(name, coverages):
    print(f"\n{name}: mean {np.mean(coverages):.1%}, {min(coverages):.1%} to {max(coverages):.1%}")
    assert min(coverages) >= 0.9
    assert 0.94 <= np.mean(coverages) <= 0.99  # an interval can also be too wide


@pytest.mark.parametrize(
    ("name", "level", "method"),
    [("l1", 1, by_family), ("l2", 2, by_family), ("human", 3, by_family), ("l2", 2, family_mean)],
)
def test_a_levels_interval_covers_the_rate_over_all_such_families(name, level, method):
    random, families, coverages = np.random.default_rng(0), shape(name, level), []
    for rate in RATES:
        for correlation, repeats in ((0.1, 1), (0.3, 1), (0.3, 5)):
            instances = chances(random, level_chances(random, families, rate, correlation), 0.5)
            coverages.append(covered(method, play(random, instances, repeats), repeats, families, rate))
    check(f"{method.__name__} on {name}", coverages)


@pytest.mark.parametrize("repeats", [1, 5])
def test_a_skills_interval_covers_the_rate_of_its_families(repeats):
    random, coverages = np.random.default_rng(0), []
    for skill in ("planning", "retrieval", "reasoning", "memory", "infeasible"):
        families = shape("l2", 2, skill)
        for rate in RATES:
            fixed = level_chances(random, families, rate, 0.1)[0]
            trials = play(random, chances(random, np.tile(fixed, (TRIALS, 1)), 0.5), repeats)
            coverages.append(covered(by_instance, trials, repeats, families, fixed.mean()))
    check(f"by_instance with {repeats} repeats", coverages)


def test_a_paired_interval_covers_the_change():
    random, families, coverages = np.random.default_rng(0), shape("l2", 2), []
    for rate, kept in ((0.15, 0.2), (0.5, 0.5), (0.5, 0.9), (0.9, 0.7)):
        for repeats in (1, 5):
            before = chances(random, level_chances(random, families, rate, 0.3), 0.5)
            after = before * level_chances(random, families, kept, 0.3)
            trials = play(random, after, repeats) - play(random, before, repeats)
            truth = rate * kept - rate
            coverages.append(covered(change_by_family, trials, repeats, families, truth))
    check("change_by_family on l2", coverages)


def test_a_gain_in_every_family_is_told_from_none():
    families = shape("l1", 1)
    assert change_by_family(sample(np.arange(330) % 10 == 0, families=families)).low > 0.05
