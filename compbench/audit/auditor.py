"""An audit and its report: each instance by itself first, and then each family and suite as a whole."""

import multiprocessing
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from operator import call
from typing import Any, Literal

from pydantic import BaseModel

from compbench.audit import determinism, guessing
from compbench.audit.checks import CHECKS, On
from compbench.audit.guessing import Guessing
from compbench.audit.instance_under_test import Case, Probe
from compbench.audit.plan import Plan, Tests, family_of, is_short
from compbench.audit.shifts import shortcuts
from compbench.audit.shifts.shift_under_test import Shift
from compbench.audit.shifts.shortcuts import Shortcut
from compbench.errors import in_one_line
from compbench.task.instance import Instance, stage
from compbench.task.registry import get_task, mount, packed

SHOWN = 5
"""How many failures a row names. It counts them all."""

Status = Literal["passed", "passed in part", "failed", "no cases", "not run"]
"""A check passes in part when its tests in the browser were left out."""
_LESSONS = range(10)
"""The seeds from which a guesser learns a task's answers, besides any others that are staged."""


class Failure(BaseModel, frozen=True):
    task: str
    """Or the family or suite, where instances are judged together."""
    seed: int | None
    expected: str

    def __str__(self) -> str:
        return f"{self.task}{'' if self.seed is None else f' seed {self.seed}'}: {self.expected}"


class Row(BaseModel, frozen=True):
    name: str
    number: int
    fault: str
    status: Status
    tried: int
    failed: int
    failures: tuple[Failure, ...]


class Report(BaseModel, frozen=True):
    instances: int
    rows: tuple[Row, ...]
    guessing: tuple[Guessing, ...]
    shortcuts: tuple[Shortcut, ...]

    @property
    def failed(self) -> bool:
        return any(row.failed for row in self.rows)


class Findings:
    """Everything is kept by the name of its check."""

    def __init__(self) -> None:
        self.tried = Counter[str]()
        self.failures = defaultdict[str, list[Failure]](list)
        self.measures = defaultdict[str, dict[tuple[str, int], Any]](dict)

    @contextmanager
    def checking(self, name: str, task: str, seed: int | None = None) -> Iterator[list[Probe]]:
        """Gives a list for the probes. A check that raises has failed, as the fault may lie in the task."""
        probes: list[Probe] = []
        try:
            yield probes
        except Exception as error:  # noqa: BLE001
            probes.append((f"nothing should be raised, but {in_one_line(error)}", False))
        self.tried[name] += len(probes)
        self.failures[name] += [Failure(task=task, seed=seed, expected=it) for it, held in probes if not held]

    def add(self, other: "Findings") -> None:
        self.tried += other.tried
        for name, failures in other.failures.items():
            self.failures[name] += failures
        for name, measures in other.measures.items():
            self.measures[name] |= measures

    def measured(self, name: str, instances: Iterable[tuple[str, int]]) -> list[Any]:
        """An instance that raised has no measure, and has been counted as a failure."""
        return [self.measures[name][each] for each in instances if each in self.measures[name]]

    def row(self, name: str, chosen: bool, browser: bool) -> Row:
        check, tried, failures = CHECKS[name], self.tried[name], self.failures[name]
        run, whole = chosen and (browser or check.tests), browser or not check.in_browser
        clean: Status = "passed" if whole else "passed in part"
        # Each task's first failure comes before any task's second.
        firsts = list({failure.task: failure for failure in reversed(failures)}.values())[::-1]
        return Row(
            name=name,
            number=list(CHECKS).index(name) + 1,
            fault=check.fault,
            status="failed" if failures else "not run" if not run else clean if tried else "no cases",
            tried=tried,
            failed=len(failures),
            failures=tuple(dict.fromkeys([*firsts, *failures]))[:SHOWN],
        )


Measures = Mapping[str, Callable[[Any], object]]
Job = Callable[[], Findings]
Progress = Callable[[Iterable[Findings], int, str], Iterable[Findings]]


def audit(plan: Plan, workers: int = 1, progress: Progress = lambda findings, *_: findings) -> Report:
    findings, tests = Findings(), plan.tests_by_instance()
    tests |= {instance: [] for instance in plan.others() if instance not in tests}
    measures = {name: measure for name in plan.checks if (measure := CHECKS[name].measure)}
    guessed = {instance for instances in plan.guessed.values() for instance in instances}
    in_dialogue = measures | {"guessing": partial(guessing.clues, in_dialogue=True)}
    sampled = {instance for instances in plan.role_samples.values() for instance in instances}
    of_shifts = {"determinism": determinism.fingerprint} if "determinism" in plan.checks else {}
    of_sampled = {name: it for name in plan.checks if (it := CHECKS[name].shift_measure)}

    def examining(instance: tuple[str, int]) -> Job:
        its_measures: Measures = in_dialogue if instance in guessed else measures
        if get_task(instance[0]).role:
            its_measures = {**of_shifts, **of_sampled} if instance in sampled else of_shifts
        return partial(_examine, *instance, tests.get(instance, []), its_measures)

    with _pool(plan, workers) as run:

        def gather(jobs: Sequence[Job], description: str) -> None:
            for found in progress(run(jobs), len(jobs), description) if jobs else ():
                findings.add(found)

        gather([*map(examining, tests)], "Instances")
        if not plan.is_pack:
            asking = dict.fromkeys(id for (id, _), it in findings.measures["guessing"].items() if it.answer)
            lessons = [examining((id, seed)) for id in asking for seed in _LESSONS if (id, seed) not in tests]
            gather([*_restagings(plan, findings), *lessons], "Other processes and seeds")
    _judge_families(plan, findings)
    scores = tuple(guessing.scores(plan.guessed, findings.measures["guessing"]))
    for score in scores:
        _run(findings, plan.tests(On.SUITE), score.suite, None, score)
    lazy = tuple(
        rate
        for id, sample in plan.role_samples.items()
        for rate in shortcuts.rates(get_task(id).family, findings.measured("shortcuts", sample))
    )
    rows = tuple(findings.row(name, name in plan.checks, plan.browser) for name in CHECKS)
    return Report(instances=len(plan.instances), rows=rows, guessing=scores, shortcuts=lazy)


@contextmanager
def _pool(plan: Plan, workers: int) -> Iterator[Callable[[Sequence[Job]], Iterable[Findings]]]:
    if workers == 1:
        yield partial(map, call)
        return
    pack = [each for task in plan.tasks for each in packed(task.id)]
    executor = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), mount, (pack,))
    try:
        yield partial(executor.map, call)
    finally:
        executor.shutdown(cancel_futures=True)


def _run(findings: Findings, tests: Tests, task: str, seed: int | None, *subject: object) -> None:
    for name, test in tests:
        with findings.checking(name, task, seed) as probes:
            probes.extend(test(*subject))


def _examine(id: str, seed: int, tests: Tests, measures: Measures) -> Findings:
    findings, task = Findings(), get_task(id)
    subject: Callable[[Instance], Case | Shift] = Shift if task.role else Case
    with findings.checking("breakdowns", id, seed) as found, closing(subject(stage(task, seed))) as case:
        found.append(("it should be staged", True))
        _run(findings, tests, id, seed, case)
        for name, measure in measures.items():
            with findings.checking(name, id, seed):
                findings.measures[name][id, seed] = measure(case)
    return findings


def _restagings(plan: Plan, findings: Findings) -> list[Job]:
    seed, fingerprints, tests = plan.seeds[0], findings.measures["determinism"], plan.tests(On.NEW_PROCESS)
    ids = [task.id for task in plan.tasks if is_short(task)]
    here = {id: fingerprints[id, seed] for id in ids if (id, seed) in fingerprints}
    return [partial(_restage, tests, settings, here, seed) for settings in determinism.ELSEWHERE if here]


def _restage(tests: Tests, settings: Mapping[str, str], here: Mapping[str, str], seed: int) -> Findings:
    findings = Findings()
    for id, there in determinism.fingerprints_elsewhere(settings, list(here), seed).items():
        _run(findings, tests, id, seed, settings, here[id], there)
    return findings


def _judge_families(plan: Plan, findings: Findings) -> None:
    families = {id: family_of(get_task(id)) for measures in findings.measures.values() for id, _ in measures}
    for family, sample in plan.samples.items():
        for on in (On.SAMPLE, On.FAMILY, On.SPLITS):
            for name, test in plan.tests(on):
                measures = findings.measures[name]
                keys = sample if on is On.SAMPLE else [key for key in measures if families[key[0]] == family]
                with findings.checking(name, family) as probes:
                    probes.extend(test(findings.measured(name, keys)))
    for id, sample in plan.role_samples.items():
        for name, test in plan.tests(On.ROLE):
            _run(findings, [(name, test)], id, None, findings.measured(name, sample))
