"""How the time of a report grows with its rows. Alone: python -m benchmarks.reporting"""

import random
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import count, islice
from pathlib import Path

from compbench.grading.decisions import Case, Cue, Decided, Decision
from compbench.grading.ending import Ending
from compbench.grading.expectation import Expectation
from compbench.grading.outcome import Outcome
from compbench.grading.shifts import grade_cases
from compbench.grading.verdict import Grading
from compbench.report import outputs, summary
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Manifest, Result, Settings, Trace
from compbench.runs.results import verdict_columns
from compbench.task.registry import get_task
from compbench.task.splits import company_of
from compbench.task.suites import suite

MOST_GROWTH = 12
_AGENT = "made-up scores"
_TWISTS = 44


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


def _folder(path: Path, planned: Sequence[Job], agent: str = _AGENT) -> RunFolder:
    manifest = Manifest(
        benchmark_version=1, agent=agent, settings=Settings(), jobs=tuple(planned), started="", versions={}
    )
    return RunFolder.create(path, manifest)


def made_up_run(path: Path, planned: Sequence[Job], ability: float = 1) -> Path:
    folder, dice = _folder(path, planned), random.Random(path.name)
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


def shifts(roles: Sequence[str] = ("first", "second", "third"), long: bool = True) -> list[Job]:
    """The sizes and seeds of the suites `l4` and `l4-long`, in made-up roles."""
    instances = [*suite("l4"), *suite("l4-long") * long]
    sized = dict.fromkeys((id.rpartition(".")[2], seed) for id, seed in instances)
    return [Job(task=f"l4.{role}.{size}", seed=seed) for size, seed in sized for role in roles]


def made_up_shifts(path: Path, planned: Sequence[Job], errors: float = 0.01, agent: str = _AGENT) -> Path:
    """About that share of the cases is wrong: more of some twists, and more late in a shift."""
    folder, dice = _folder(path, planned, agent), random.Random(path.name)
    for job in planned:
        _, role, size = job.task.split(".")
        worked = (_case(dice, role, place, errors * (1 + place / 500)) for place in range(int(size)))
        (cases, decisions), ending = zip(*worked, strict=True), Ending(kind="done")
        outcome = Outcome(
            changes=(), page="/", visited=(), impersonated=None, lists={}, ending=ending, decisions=decisions
        )
        expectation, verdict = Expectation(cases=cases, counting={}), grade_cases(cases, outcome, ())
        par = 12 + 15 * len(cases)
        steps = round(par * dice.uniform(0.6, 0.9) * (1 + 10 * errors))
        row = Result(
            **job.model_dump(),
            fingerprint=f"{job.task} {job.seed}",
            level=4,
            skill="shift",
            family=role,
            company="alderway",
            status="finished",
            ending="done",
            **verdict_columns(verdict),
            par=par,
            steps=steps,
            seconds=6 * steps,
            prompt_tokens=min(400 * steps, 60_000) * steps,
            completion_tokens=60 * steps,
            actions=('{"name": "get_record", "arguments": {"table": "case", "name": "CAS0000001"}}',) * steps,
        )
        grading = Grading(goal="", expectation=expectation, outcome=outcome, verdict=verdict)
        folder.add(Trace(row, grading, (), {}))
    return path


def _case(dice: random.Random, role: str, place: int, errors: float) -> tuple[Case, Decided]:
    planted = dice.sample(range(_TWISTS), dice.randint(1, 3))
    twists = planted[: dice.choice([0, 0, 1, 1, 2])]
    events = [f"event_{dice.randrange(12) + 1}"] * (dice.random() < 0.25)
    hardness = sum(_hardness(role, twist) for twist in twists) + len(events) + 0.2
    action = "wrong" if dice.random() < errors * hardness else "right"
    name, is_final = f"CAS{place:07}", dice.random() < 0.4
    case = Case(
        table="case",
        name=name,
        twists=tuple(f"twist_{twist + 1}" for twist in twists),
        near_misses=tuple(f"twist_{twist + 1}" for twist in planted if twist not in twists),
        events=tuple(events),
        cues=(Cue(table="mail", record=name, text="So that a grading is as long as a real one. " * 2),) * 3,
        expected=((Decision(action="right"),),),
    )
    return case, Decided(action=action, table="case", record=name, step=15 * place, final=is_final)


@cache
def _hardness(role: str, twist: int) -> float:
    return random.Random(f"{role} {twist}").lognormvariate(-1.5, 1.6)


def seconds(rows: int) -> tuple[float, float]:
    return _seconds(partial(made_up_run, planned=jobs(rows)))


def _seconds(write: Callable[[Path], Path]) -> tuple[float, float]:
    """Processor time to read and score a run, and that with its HTML, Markdown and CSV. The best of two."""
    timings = []
    with tempfile.TemporaryDirectory() as folder:
        run = write(Path(folder) / "run")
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
    scored, whole = _seconds(partial(made_up_shifts, planned=shifts()))
    print(f"The suites l4 and l4-long in three roles: {scored:.2f} s to read and score, {whole:.2f} s in all")
    return large[1] > MOST_GROWTH * small[1]


if __name__ == "__main__":
    sys.exit(main())
