"""A study's folder: a run folder, with a plan and the links to send out. docs/studies.md describes it."""

import re
import secrets
import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Self

from compbench.errors import UsageError
from compbench.runs.files import replace_file, writing
from compbench.runs.folder import RunFolder
from compbench.runs.format import PEOPLE, TIME_LIMIT, Job, Manifest, Settings
from compbench.runs.study_format import EVENT_LOGS, PLAN, Plan, Seat, read_plan
from compbench.study.questionnaire import CONSENT, QUESTIONS, SAMPLES
from compbench.study.training import training_for
from compbench.task.registry import get_task
from compbench.task.version import BENCHMARK_VERSION
from compbench.world.dice import Dice

LINKS = "links.csv"
DEFAULT_PORT = 8900
MAX_INSTANCES = 1000
USUAL_CASES, MAX_CASES = 4, 16
"""A task is done at one sitting, and is graded again after every page."""

_TASKS_EACH = 7
_TIME_PER_CASE = 450
"""The seconds that a shift has for each case, besides the usual hour, which is for learning the job."""
_ORIGIN = r"https?://(?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d{1,5})?"
_TRIES = 20


@dataclass(frozen=True)
class Study:
    run: RunFolder
    plan: Plan

    @classmethod
    def create(
        cls,
        path: Path,
        instances: Sequence[Job],
        participants: int,
        *,
        each: int | None = None,
        seed: int = 0,
        url: str | None = None,
        indicator: bool = False,
        timeout: float | None = None,
    ) -> Self:
        url = None if url is None else checked_origin(url)
        if len(instances) > MAX_INSTANCES:
            raise UsageError(f"A study has at most {MAX_INSTANCES:,} instances, not {len(instances):,}.")
        for task in (tasks := [get_task(job.task) for job in instances]):
            task.require_no_asking()
            if task.role and int(task.variant) > MAX_CASES:
                remedy = f"The suite l4-human has shifts of {USUAL_CASES}."
                raise UsageError(
                    f"{task.id} is too long: a study's shift has at most {MAX_CASES} cases. {remedy}"
                )
        if path.is_dir() and any(path.iterdir()):
            raise UsageError(f"{path} is not empty. Name a new folder.")
        each = each or (len({it.family for it in tasks}) if all(it.role for it in tasks) else _TASKS_EACH)
        timeout = timeout or TIME_LIMIT + _TIME_PER_CASE * most_cases(instances)
        seats = list[Seat]()
        for number, jobs in enumerate(assign(instances, participants, each, seed), 1):
            # The seed fixes who does what, and must not fix these secrets.
            token, code = secrets.token_urlsafe(16), secrets.token_hex(5).upper()
            seats.append(Seat(participant=f"P{number:03}", token=token, code=code, tasks=tuple(jobs)))
        manifest = Manifest(
            benchmark_version=BENCHMARK_VERSION,
            agent=PEOPLE,
            settings=Settings(observe="screenshot", timeout=timeout, indicator=indicator),
            jobs=tuple(job for seat in seats for job in seat.tasks),
            started=datetime.now(UTC).isoformat(timespec="seconds"),
            versions={"compbench": version("compbench")},
        )
        tutorial, practice = training_for(tasks)
        plan = Plan(seed=seed, url=url, tutorial=tutorial, practice=practice, seats=tuple(seats))
        study = cls(RunFolder.create(path, manifest), plan)
        with writing(path):
            path.chmod(0o700)  # it holds the links, and what people say of themselves
            (path / EVENT_LOGS).mkdir()
            for name in (CONSENT, QUESTIONS):
                shutil.copyfile(SAMPLES / name, path / name)
            study.point_links(url or f"http://127.0.0.1:{DEFAULT_PORT}")
            replace_file(path / PLAN, plan.model_dump_json(indent=2).encode())
        return study

    @classmethod
    def open(cls, path: Path) -> Self:
        return cls(plan=read_plan(path), run=RunFolder.open(path))

    @property
    def path(self) -> Path:
        return self.run.path

    def point_links(self, url: str) -> bool:
        """Make the links lead to this address, unless the researcher has edited them. Say whether they do."""
        with writing(file := self.path / LINKS):
            present = file.read_bytes() if file.exists() else b""
            found = re.search(_ORIGIN, present.decode(errors="replace"))
            if present and not (found and present == self._links(found[0])):
                return bool(found and found[0] == url)
            replace_file(file, self._links(url))
        return True

    def _links(self, url: str) -> bytes:
        rows = (f"{seat.participant},{url}{seat.home}\r\n" for seat in self.plan.seats)
        return "".join(["participant,link\r\n", *rows]).encode()


def most_cases(instances: Sequence[Job]) -> int:
    """Those of the longest shift, or 0 if there is none."""
    return max((int(task.variant) for job in instances if (task := get_task(job.task)).role), default=0)


def checked_origin(url: str) -> str:
    if not re.fullmatch(f"{_ORIGIN}/?", url, re.IGNORECASE):
        raise UsageError(f"--url is a host with no path, such as https://study.example.org, not {url!r}.")
    return url.rstrip("/")


def assign(instances: Sequence[Job], participants: int, each: int, seed: int) -> list[list[Job]]:
    """Every instance goes out about as often as any other, and nobody gets both levels of one.

    Nor does anyone work a role twice, if the study is of shifts and has roles enough.

    A job's `repeat` counts the people who were given it before.
    """
    dice, tries = Dice("study", seed), []
    for _ in range(_TRIES):  # the instances left at the end can be just those that the last may not take
        tries.append(_deal(instances, participants, each, dice))
        if tries[-1][0] <= 1:
            break
    _, assigned = min(tries, key=lambda deal: deal[0])
    given = Counter[Job]()
    for jobs in assigned:
        dice.shuffle(jobs)
        given.update(jobs)
        jobs[:] = [job.model_copy(update={"repeat": given[job] - 1}) for job in jobs]
    return assigned


def _deal(instances: Sequence[Job], participants: int, each: int, dice: Dice) -> tuple[int, list[list[Job]]]:
    """How unevenly the instances went out, and each participant's.

    Of those least given, each takes what is newest to them: one task teaches the next of its family.
    """
    tasks = [get_task(job.task) for job in instances]
    twins = [(task.family, task.variant, job.seed) for task, job in zip(tasks, instances, strict=True)]
    if all(task.role for task in tasks) and each <= len({task.family for task in tasks}):
        twins = [(task.family, "", 0) for task in tasks]
    traits = [(("family", task.family), ("level", task.level), ("skill", task.skill)) for task in tasks]
    people, given = [list[int]() for _ in range(participants)], [0] * len(instances)
    for _ in range(min(each, len(set(twins)))):
        order = dice.sample(range(len(instances)), len(instances))
        for own in dice.sample(people, participants):
            taken, held = {twins[n] for n in own}, Counter(trait for n in own for trait in traits[n])
            free = (n for n in order if twins[n] not in taken)
            own.append(min(free, key=lambda n: (given[n], *(held[trait] for trait in traits[n]))))
            given[own[-1]] += 1
    return max(given) - min(given), [[instances[n] for n in own] for own in people]
