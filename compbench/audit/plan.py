"""What an audit covers: its checks, its chosen instances, and the others that it needs beside them."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle

from compbench.audit.checks import CHECKS, On, Test
from compbench.errors import unknown
from compbench.task import registry
from compbench.task.splits import TRAIN_SEEDS
from compbench.task.suites import Suite, suite
from compbench.task.task import Task
from compbench.world.dice import Dice

SUITES = ("l1", "l2", "l3", "human", "all")
SHORT = 16
"""The size at which a role is sampled, and the largest at which a shift is played in many ways."""

Tests = list[tuple[str, Test]]
"""Each with the name of its check."""


@dataclass(frozen=True)
class Plan:
    tasks: Sequence[Task]
    seeds: Sequence[int]
    """None are given for a pack. Each of its tasks is one instance, and an intent's tasks are a family."""
    suites: Sequence[str] = ()
    """Where guessing is scored. With none, it is scored on the chosen instances."""
    browser: bool = False
    checks: Collection[str] = tuple(CHECKS)
    sample: int = 100
    """How many test seeds each family is judged on. It gets half as many train seeds."""
    most_cases: int | None = None
    """A long shift then gets only its first seeds, up to so many cases in all, and at least one seed."""

    def __post_init__(self) -> None:
        for name in self.checks:
            if name not in CHECKS:
                raise unknown("check", name, CHECKS, f"The checks are {', '.join(CHECKS)}.")

    @property
    def is_pack(self) -> bool:
        return not self.seeds

    @cached_property
    def instances(self) -> Suite:
        return [(task.id, seed) for task in self.tasks for seed in self._seeds_of(task)]

    def _seeds_of(self, task: Task) -> Sequence[int]:
        if task.role and self.most_cases:
            return self.seeds[: max(1, self.most_cases // int(task.variant))]
        return self.seeds or [task.first_seed]

    @property
    def _below_l4(self) -> list[Task]:
        return [task for task in self.tasks if not task.role]

    @property
    def _shifts(self) -> list[Task]:
        """Shortest first."""
        return sorted((task for task in self.tasks if task.role), key=lambda task: int(task.variant))

    def tests(self, *places: On) -> Tests:
        return [
            (name, test)
            for name, check in CHECKS.items()
            if name in self.checks
            for tests in (check.tests, check.in_browser if self.browser else {})
            for on in places
            for test in tests.get(on, ())
        ]

    def tests_by_instance(self) -> dict[tuple[str, int], Tests]:
        """Of the instances that would do for a test, it goes to a feasible one of the highest level."""
        tests, served = self._tests_by_shift(), set[Hashable]()
        for task in sorted(self._below_l4, key=lambda task: (-task.level, task.skill == "infeasible")):
            for seed in self.seeds or [task.first_seed]:
                family = family_of(task)
                groups = {On.ONE_LEVEL: (family, task.variant, seed), On.ONE_OF_FAMILY: (family,)}
                groups |= {} if self.is_pack else {On.ONE_OF_DOMAINS: task.domains, On.ONE: ()}
                first_of = (on for on, group in groups.items() if (on, group) not in served)
                tests[task.id, seed] = self.tests(On.EACH, *first_of)
                served.update(groups.items())
        return tests

    def _tests_by_shift(self) -> dict[tuple[str, int], Tests]:
        """The longest come first, so that no worker is left alone with one at the end."""
        tests, served = dict[tuple[str, int], Tests](), set[str]()
        for task in self._shifts:
            for seed in self._seeds_of(task):
                short, first = (
                    [On.SHORT_SHIFT] * is_short(task),
                    [On.ONE_OF_ROLE] * (task.family not in served),
                )
                tests[task.id, seed] = self.tests(On.SHIFT, *short, *first)
                served.add(task.family)
        return dict(reversed(tests.items()))

    @cached_property
    def role_samples(self) -> Mapping[str, Suite]:
        """The shifts on which each chosen role is judged, by their task."""
        ids = dict.fromkeys(f"l4.{task.family}.{SHORT}" for task in self._shifts if self.tests(On.ROLE))
        return {id: [(id, seed) for seed in range(self.sample)] for id in ids}

    @cached_property
    def samples(self) -> Mapping[str, Suite]:
        """The test seeds on which each chosen family is judged."""
        if not self.is_pack:
            return self._dealt(range(self.sample))
        samples = defaultdict[str, Suite](list)
        for task in self.tasks:
            samples[family_of(task)].append((task.id, task.first_seed))
        return samples

    @cached_property
    def guessed(self) -> Mapping[str, Suite]:
        if not self.tests(On.SUITE):
            return {}
        ids = {task.id for task in self._below_l4}
        instances = [(id, seed) for id, seed in self.instances if id in ids]
        chosen = {"pack" if self.is_pack else "chosen": instances} if instances else {}
        return {name: suite(name) for name in self.suites} or chosen

    def others(self) -> Suite:
        """The instances that are staged for their measures, whether or not they were chosen."""
        wanted = [*self.role_samples.values(), *self.guessed.values()]
        wanted += self.samples.values() if self.tests(On.SAMPLE, On.FAMILY, On.SPLITS) else ()
        if self.tests(On.SPLITS) and not self.is_pack:
            wanted += self._dealt(TRAIN_SEEDS[: self.sample // 2]).values()
        return [instance for instances in wanted for instance in instances]

    def _dealt(self, seeds: range) -> dict[str, Suite]:
        """A family is judged whole, so seeds go round all of its variants, each at its highest level."""
        families: dict[str, dict[str, str]] = {family_of(task): {} for task in self._below_l4}
        for task in sorted(registry.tasks().values(), key=lambda task: task.level):
            families.get(family_of(task), {})[task.variant] = task.id
        shuffled = {name: Dice("audit").sample([*ids.values()], len(ids)) for name, ids in families.items()}
        return {name: list(zip(cycle(ids), seeds)) for name, ids in shuffled.items()}


def family_of(task: Task) -> str:
    """A category of L1 is not the workflow family of the same name."""
    return f"l{'[23]' if task.level in (2, 3) else task.level}.{task.family}.*"


def is_short(task: Task) -> bool:
    """Any task is, but a shift of many cases."""
    return not task.role or int(task.variant) <= SHORT
