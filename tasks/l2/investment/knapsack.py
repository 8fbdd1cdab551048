"""Instances of the knapsack problem, in several shapes, and their solution. Sums are in dollars."""

from collections.abc import Sequence
from dataclasses import dataclass

from compbench.authoring import Dice

_ROUNDING = 500


@dataclass(frozen=True)
class Project:
    cost: int
    gain: int


def best(projects: Sequence[Project], budget: int) -> list[tuple[int, ...]]:
    """Each choice of projects, by index, that has the highest gain within the budget."""
    choices: list[tuple[tuple[int, ...], int, int]] = [((), 0, 0)]
    for index, project in enumerate(projects):
        choices += [
            ((*chosen, index), cost + project.cost, gain + project.gain)
            for chosen, cost, gain in choices
            if cost + project.cost <= budget
        ]
    highest = max(gain for _, _, gain in choices)
    return [chosen for chosen, _, gain in choices if gain == highest]


def mixed(dice: Dice, size: int, budget: int) -> list[Project]:
    while True:
        projects = _costing(dice, [budget * dice.uniform(0.15, 0.6) for _ in range(size)])
        if 1 < len(best(projects, budget)[0]) < size:
            return projects


def ample(dice: Dice, size: int, budget: int) -> list[Project]:
    """All of them fit, though only just."""
    shares = [dice.uniform(1, 3) for _ in range(size)]
    return _costing(dice, [budget * share / sum(shares) for share in shares])


def single(dice: Dice, size: int, budget: int) -> list[Project]:
    """No two fit together, and some do not fit at all."""
    shares = [dice.uniform(0.55, 0.95), *(dice.uniform(0.55, 1.3) for _ in range(size - 1))]
    return _costing(dice, [budget * share for share in shares])


def even(dice: Dice, size: int, budget: int) -> list[Project]:
    """All cost the same. Half of the time, two tie for the last place."""
    places = dice.randint(2, size - 1)
    projects = _costing(dice, [budget / (places + dice.uniform(0.1, 0.8))] * size)
    projects.sort(key=lambda project: -project.gain)
    if dice.chance(0.5):
        projects[places] = projects[places - 1]
    return projects


def trap(dice: Dice, size: int, budget: int) -> list[Project]:
    """The project with the best return on its cost is in no best choice."""
    while True:
        projects = mixed(dice, size, budget)
        tempting = max(range(size), key=lambda index: projects[index].gain / projects[index].cost)
        if not any(tempting in chosen for chosen in best(projects, budget)):
            return projects


SHAPES = {shape.__name__: shape for shape in (ample, even, mixed, single, trap)}


def _costing(dice: Dice, costs: Sequence[float]) -> list[Project]:
    return [
        Project(int(cost // _ROUNDING) * _ROUNDING, int(round(cost * dice.uniform(1.2, 2.6), -2)))
        for cost in costs
    ]
