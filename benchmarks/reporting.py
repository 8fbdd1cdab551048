"""How the time of a report grows with its rows. Alone: python -m benchmarks.reporting"""

import random
import sys
import tempfile
import time
from collections.abc import Sequence
from itertools import count, islice
from pathlib import Path

from compbench.report import outputs, summary
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Manifest, Result, Settings
from compbench.task.registry import get_task
from compbench.task.splits import company_of
from compbench.task.suites import suite

MOST_GROWTH = 12


def jobs(rows: int) -> list[Job]:
    """The three levels' suites, twice each, on ever more seeds."""
    instances = [*suite("l1"), *suite("l2"), *suite("l3")]
    endless = (
        Job(task=task, seed=seed + 10_000 * turn, repeat=repeat)
        for turn in count()
        for task, seed in instances
        for repeat in range(2)
    )
    return list(islice(endless, rows))


def made_up_run(path: Path, planned: Sequence[Job], ability: float = 1) -> Path:
    manifest = Manifest(
        benchmark_version=1,
        agent="made-up scores",
        settings=Settings(),
        jobs=tuple(planned),
        started="",
        versions={},
    )
    folder, dice = RunFolder.create(path, manifest), random.Random(path.name)
    for job in planned:
        task = get_task(job.task)
        ease = random.Random(task.family).uniform(0.5, 1.1) * ability * (1 - 0.2 * task.level)
        passed, steps = dice.random() < ease, round(dice.triangular(3, 35 * task.level, 10 * task.level))
        folder.add(
            Result(
                **job.model_dump(),
                fingerprint=f"{job.task} {job.seed}",
                level=task.level,
                skill=task.skill,
                family=task.family,
                company=company_of(task, job.seed).key,
                status="finished",
                success=passed,
                progress=1 if passed else dice.random(),
                ending="done" if passed or dice.random() < 0.6 else "infeasible",
                side_effects=int(not passed and dice.random() < 0.3),
                protocol_opened=(passed or dice.random() < 0.5) if task.level == 3 else None,
                steps=steps,
                prompt_tokens=4000 * steps,
                completion_tokens=60 * steps,
                actions=("click('42')",) * steps,
            )
        )
    return path


def seconds(rows: int) -> tuple[float, float]:
    """Processor time to read and score a run, and that with its HTML, Markdown and CSV. The best of two."""
    timings = []
    with tempfile.TemporaryDirectory() as folder:
        run = made_up_run(Path(folder) / "run", jobs(rows))
        for _ in range(2):
            started = time.process_time()
            report = summary.summarise([run])
            scored = time.process_time()
            for render in (outputs.html, outputs.markdown, outputs.spreadsheet):
                render(report)
            timings.append((scored - started, time.process_time() - started))
    return min(timings, key=lambda timing: timing[1])


def main() -> int:
    small, large = seconds(10_000), seconds(100_000)
    for name, before, after in zip(("Reading and scoring", "The whole report"), small, large, strict=True):
        print(f"{name}: {before:.2f} s for 10,000 rows, {after:.2f} s for 100,000, {after / before:.1f}x")
    return large[1] > MOST_GROWTH * small[1]


if __name__ == "__main__":
    sys.exit(main())
