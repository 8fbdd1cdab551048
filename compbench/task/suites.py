"""Named sets of instances."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import cycle, islice

from compbench.errors import unknown
from compbench.task.registry import built_in, built_in_roles, core, frontier
from compbench.task.splits import TRAIN_SEEDS
from compbench.world.dice import Dice

Suite = list[tuple[str, int]]
"""Task ids, each with a seed."""

_SMOKE = (
    "l1.create.incident",
    "l1.filter.incident",
    "l1.knowledge.fact",
    "l2.onboard.standard",
    "l3.onboard.standard",
    "l3.balance-workload.small",
)
_FOR_AGENTS = {"planning": 44, "retrieval": 56, "reasoning": 55, "memory": 48, "infeasible": 32}
_FOR_PEOPLE = {"planning": 8, "retrieval": 8, "reasoning": 13, "memory": 12, "infeasible": 8}


def _deal(skill: str) -> Iterator[tuple[str, int]]:
    """Workflows of a skill, with seeds. The families take turns, and so do the variants of each."""
    dice, families = Dice("suite", skill), dict[str, list[str]]()
    for task in core():
        if (task.level, task.skill) == (2, skill):
            families.setdefault(task.family, []).append(f"{task.family}.{task.variant}")
    turns = [cycle(dice.sample(variants, len(variants))) for variants in families.values()]
    seeds = dice.sample(range(TRAIN_SEEDS.start), _FOR_AGENTS[skill])
    return ((next(variants), seed) for variants, seed in zip(cycle(turns), seeds, strict=False))


def _workflows(counts: Mapping[str, int], *levels: int) -> Suite:
    dealt = [instance for skill, count in counts.items() for instance in islice(_deal(skill), count)]
    return [(f"l{level}.{workflow}", seed) for level in levels for workflow, seed in dealt]


def _shifts(seeds: Mapping[int, int]) -> Suite:
    """On so many seeds at each size. Short ones come first, and the roles take turns."""
    sized = ((size, seed) for size, count in seeds.items() for seed in range(count))
    return [(f"l4.{role}.{size}", seed) for size, seed in sized for role in built_in_roles()]


SUITES: Mapping[str, Callable[[], Suite]] = {
    "smoke": lambda: [(id, seed) for seed, id in enumerate(_SMOKE)],
    "l1": lambda: [(task.id, seed) for task in core() if task.level == 1 for seed in range(10)],
    "l2": partial(_workflows, _FOR_AGENTS, 2),
    "l3": partial(_workflows, _FOR_AGENTS, 3),
    "human": partial(_workflows, _FOR_PEOPLE, 2, 3),
    "l4": partial(_shifts, {4: 10, 16: 10, 64: 5}),
    "l4-long": partial(_shifts, {256: 2, 1024: 1}),
    "l4-human": partial(_shifts, {4: 10}),
    "all": lambda: [(task.id, 0) for task in built_in()],
    "frontier": lambda: [(task.id, task.seed) for task in frontier().values()],
}


def suite(name: str) -> Suite:
    if name not in SUITES:
        raise unknown("suite", name, SUITES, f"The suites are {', '.join(SUITES)}.")
    return SUITES[name]()
