"""An audit from start to end: each chosen instance first, and then each family and suite as a whole."""

import multiprocessing
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from operator import call

from pydantic import BaseModel

from compbench.audit import breakdowns, drift, examine, leaks, protocols, variety
from compbench.audit.examine import Findings
from compbench.audit.guessing import Guessing, guess
from compbench.audit.rows import FAULTS, Row, Scorecard
from compbench.audit.sketch import Sketch
from compbench.task import registry
from compbench.task.splits import TRAIN_SEEDS
from compbench.task.suites import Suite, suite
from compbench.task.task import Task
from compbench.world.dice import Dice

SUITES = ("l1", "l2", "l3", "human", "all")
ONLY_IN_BROWSER = (9, 10)
PARTLY_IN_BROWSER = (16, 17, 18)
_BY_FAMILY = {12, 13, 15, 19}
_LESSONS = range(10)
"""The seeds from which a guesser learns a task's answers, besides any others that are staged."""

Job = Callable[[], Findings]
Progress = Callable[[Iterable[Findings], int, str], Iterable[Findings]]


@dataclass(frozen=True)
class Plan:
    tasks: Sequence[Task]
    seeds: Sequence[int]
    suites: Sequence[str] = ()
    """Where guessing is scored. With none, it is scored on the chosen instances."""
    browser: bool = False
    rows: Collection[int] = tuple(FAULTS)
    sample: int = 100
    """How many test seeds each family is judged on. It gets half as many train seeds."""


class Report(BaseModel, frozen=True):
    instances: int
    rows: tuple[Row, ...]
    guessing: tuple[Guessing, ...]

    @property
    def failed(self) -> bool:
        return any(row.failed for row in self.rows)


def audit(plan: Plan, workers: int = 1, progress: Progress = lambda findings, *_: findings) -> Report:
    scorecard, sketches, unasked = Scorecard(), dict[tuple[str, int], Sketch](), dict[tuple[str, int], bool]()
    with pool(workers) as run:

        def gather(jobs: Sequence[Job], description: str) -> None:
            for findings in progress(run(jobs), len(jobs), description):
                scorecard.add(findings.scorecard)
                unasked.update(findings.unasked)
                sketches.update({(each.task, each.seed): each for each in findings.sketches})

        gather(list(_instance_jobs(plan)), "Instances")
        gather(list(_further_jobs(plan, sketches)), "Families and suites")
    for name, family in _families(plan.tasks).items():
        _judge_family(plan, name, family, sketches, scorecard)
    scores = tuple(_guessing(plan, sketches, unasked)) if 4 in plan.rows else ()
    for score in scores:
        scorecard.enter(4, score.suite, None, score.probes)
    if plan.browser and 18 in plan.rows:
        for id, seed in list(sketches)[:1]:
            scorecard.enter(18, id, seed, partial(breakdowns.broken_harness, id, seed))
    rows = rows_of(scorecard, plan.rows, plan.browser)
    return Report(instances=len(plan.tasks) * len(plan.seeds), rows=rows, guessing=scores)


def rows_of(scorecard: Scorecard, chosen: Collection[int], browser: bool) -> tuple[Row, ...]:
    return tuple(
        scorecard.row(
            row,
            run=row in chosen and (browser or row not in ONLY_IN_BROWSER),
            whole=browser or row not in PARTLY_IN_BROWSER,
        )
        for row in FAULTS
    )


@contextmanager
def pool(workers: int) -> Iterator[Callable[[Sequence[Job]], Iterable[Findings]]]:
    if workers == 1:
        yield partial(map, call)
        return
    executor = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"))
    try:
        yield partial(executor.map, call)
    finally:
        executor.shutdown(cancel_futures=True)


def _family_of(task: Task) -> str:
    """A category of L1 is not the workflow family of the same name."""
    return f"l1.{task.family}.*" if task.level == 1 else f"l[23].{task.family}.*"


def _instance_jobs(plan: Plan) -> Iterator[Job]:
    workflows, samples = defaultdict(list), dict[str, Task]()
    for task in plan.tasks:
        workflows[_family_of(task), task.variant].append(task.id)
    for task in sorted(plan.tasks, key=lambda task: (-task.level, task.skill == "infeasible")):
        samples.setdefault(_family_of(task), task)
    for (family, _), ids in workflows.items():
        for seed in plan.seeds:
            sampled = [samples[family].id] if seed == plan.seeds[0] else []
            yield partial(examine.examine, ids, seed, plan.rows, plan.browser, sampled)


def _further_jobs(plan: Plan, sketches: Mapping[tuple[str, int], Sketch]) -> Iterator[Job]:
    first, wanted = plan.seeds[0], Suite()
    if 20 in plan.rows:
        by_domains = {registry.get_task(id).domains: (id, seed) for id, seed in reversed([*sketches])}
        yield from (partial(examine.try_slips, *key) for key in by_domains.values())
    if 16 in plan.rows:
        here = {id: each.fingerprint for (id, seed), each in sketches.items() if seed == first}
        yield from (partial(examine.compare_elsewhere, each, here, first) for each in drift.ELSEWHERE)
    for family in _families(plan.tasks).values():
        wanted += _dealt(family, range(plan.sample)) if _BY_FAMILY & set(plan.rows) else []
        wanted += _dealt(family, TRAIN_SEEDS[: plan.sample // 2]) if 19 in plan.rows else []
    if 4 in plan.rows:
        wanted += [instance for name in plan.suites for instance in suite(name)]
        wanted += [(id, seed) for (id, _), each in sketches.items() if each.answer for seed in _LESSONS]
        guessed = dict.fromkeys(instance for instances in _guessed(plan).values() for instance in instances)
        yield from (partial(examine.guess_unasked, *key) for key in guessed if registry.get_task(key[0]).gaps)
    done = {(task.id, seed) for task in plan.tasks for seed in plan.seeds}
    yield from (partial(examine.outline, *each) for each in dict.fromkeys(wanted) if each not in done)


def _families(chosen: Sequence[Task]) -> dict[str, list[Task]]:
    """Every variant of each chosen family, at its highest level, as a family is judged whole."""
    families: dict[str, dict[str, Task]] = {_family_of(task): {} for task in chosen}
    for task in sorted(registry.tasks().values(), key=lambda task: task.level):
        families.get(_family_of(task), {})[task.variant] = task
    return {name: list(variants.values()) for name, variants in families.items()}


def _dealt(family: Sequence[Task], seeds: range) -> Suite:
    variants = Dice("audit").sample(family, len(family))
    return [(variants[turn % len(variants)].id, seed) for turn, seed in enumerate(seeds)]


def _judge_family(
    plan: Plan,
    name: str,
    family: Sequence[Task],
    sketches: Mapping[tuple[str, int], Sketch],
    scorecard: Scorecard,
) -> None:
    its = [each for each in sketches.values() if _family_of(registry.get_task(each.task)) == name]
    tested = [each for each in its if each.seed not in TRAIN_SEEDS]
    sample = [sketches[key] for key in _dealt(family, range(plan.sample)) if key in sketches]
    checks = {
        12: partial(leaks.no_leaks, [each for sketch in its for each in sketch.rounds]),
        13: partial(protocols.presumption, [each.presumed for each in its if each.presumed is not None]),
        15: partial(variety.varied, sample),
        19: partial(variety.not_for_training, family[0].family, tested),
    }
    for row, check in checks.items():
        if row in plan.rows:
            scorecard.enter(row, name, None, check)
    for each in its:
        if 19 in plan.rows and each.seed in TRAIN_SEEDS:
            scorecard.enter(
                19, each.task, each.seed, partial(variety.kept_apart, family[0].family, each, tested)
            )


def _guessed(plan: Plan) -> dict[str, Suite]:
    chosen = {"chosen": [(task.id, seed) for task in plan.tasks for seed in plan.seeds]}
    return {name: suite(name) for name in plan.suites} or chosen


def _guessing(
    plan: Plan, sketches: Mapping[tuple[str, int], Sketch], unasked: Mapping[tuple[str, int], bool]
) -> Iterator[Guessing]:
    by_task = defaultdict(list)
    for each in sketches.values():
        by_task[each.task].append(each)
    for name, instances in _guessed(plan).items():
        if staged := [sketches[key] for key in instances if key in sketches]:
            yield guess(name, staged, by_task, [unasked[key] for key in instances if key in unasked])
