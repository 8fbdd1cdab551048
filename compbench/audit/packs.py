"""The audit of a pack. Each task is one instance, so an intent's tasks are judged together as a family is."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from compbench.audit import examine, leaks, variety
from compbench.audit.auditor import Progress, Report, pool, rows_of
from compbench.audit.examine import Findings
from compbench.audit.guessing import guess
from compbench.audit.rows import FAULTS, Probe, Scorecard
from compbench.audit.sketch import Sketch
from compbench.task.packs.format import Packed
from compbench.task.packs.graph import split_of
from compbench.task.registry import get_task, mount
from compbench.task.splits import TRAIN_SEEDS


def audit_pack(tasks: Sequence[Packed], browser: bool, workers: int, progress: Progress) -> Report:
    mount(tasks)
    scorecard, by_intent = Scorecard(), defaultdict[str, list[Sketch]](list)
    sampled = {task.intent: task.id for task in tasks}.values()
    with pool(workers) as run:
        jobs = [partial(_examine, task, browser, task.id in sampled) for task in tasks]
        for findings in progress(run(jobs), len(jobs), "Tasks"):
            scorecard.add(findings.scorecard)
            for sketch in findings.sketches:
                by_intent[get_task(sketch.task).family].append(sketch)
    for intent, sketches in by_intent.items():
        scorecard.enter(
            12, intent, None, partial(leaks.no_leaks, [each for s in sketches for each in s.rounds])
        )
        scorecard.enter(15, intent, None, partial(variety.varied, sketches))
    staged = [sketch for sketches in by_intent.values() for sketch in sketches]
    kin = {sketch.task: sketches for sketches in by_intent.values() for sketch in sketches}
    scores = (guess("pack", staged, kin, unasked=[]),) if staged else ()
    for score in scores:
        scorecard.enter(4, score.suite, None, score.probes)
    return Report(instances=len(tasks), rows=rows_of(scorecard, FAULTS, browser), guessing=scores)


def _examine(task: Packed, browser: bool, sampled: bool) -> Findings:
    mount([task])
    findings = examine.examine([task.id], task.seed, FAULTS, browser, [task.id] * sampled)
    findings.scorecard.enter(19, task.id, task.seed, partial(_in_its_split, task))
    return findings


def _in_its_split(task: Packed) -> Iterator[Probe]:
    split = "train" if task.seed in TRAIN_SEEDS else "test"
    yield f"its shape should be one of the {split} split, as its seed is", split_of(task.graph) == split
