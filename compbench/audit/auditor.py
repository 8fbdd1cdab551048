"""An audit from start to end: each instance by itself first, and then each family and suite as a whole."""

import multiprocessing
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from operator import call

from compbench.audit import determinism, guessing
from compbench.audit.case import Case
from compbench.audit.checks import CHECKS, On
from compbench.audit.plan import Plan, Tests, family_of
from compbench.audit.report import Findings, Report
from compbench.task.instance import stage
from compbench.task.registry import get_task, mount, packed

_LESSONS = range(10)
"""The seeds from which a guesser learns a task's answers, besides any others that are staged."""

Job = Callable[[], Findings]
Progress = Callable[[Iterable[Findings], int, str], Iterable[Findings]]


def audit(plan: Plan, workers: int = 1, progress: Progress = lambda findings, *_: findings) -> Report:
    findings, tests = Findings(), plan.tests_by_instance()
    tests |= {instance: [] for instance in plan.others() if instance not in tests}
    measures = {name: measure for name in plan.checks if (measure := CHECKS[name].measure)}
    guessed = {instance for instances in plan.guessed.values() for instance in instances}
    in_dialogue = measures | {"guessing": partial(guessing.clues, in_dialogue=True)}

    def examining(instance: tuple[str, int]) -> Job:
        its_measures = in_dialogue if instance in guessed else measures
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
    rows = tuple(findings.row(name, name in plan.checks, plan.browser) for name in CHECKS)
    return Report(instances=len(plan.instances), rows=rows, guessing=scores)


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


def _examine(id: str, seed: int, tests: Tests, measures: Mapping[str, Callable[[Case], object]]) -> Findings:
    findings = Findings()
    with (
        findings.checking("breakdowns", id, seed) as probes,
        closing(Case(stage(get_task(id), seed))) as case,
    ):
        probes.append(("it should be staged", True))
        _run(findings, tests, id, seed, case)
        for name, measure in measures.items():
            with findings.checking(name, id, seed):
                findings.measures[name][id, seed] = measure(case)
    return findings


def _restagings(plan: Plan, findings: Findings) -> list[Job]:
    seed, fingerprints, tests = plan.seeds[0], findings.measures["determinism"], plan.tests(On.NEW_PROCESS)
    here = {task.id: fingerprints[task.id, seed] for task in plan.tasks if (task.id, seed) in fingerprints}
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
                    probes.extend(test([measures[key] for key in keys if key in measures]))
