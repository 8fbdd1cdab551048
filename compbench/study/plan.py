"""A study's folder: a run folder, with who is to do what. docs/studies.md describes it."""

import secrets
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from compbench.errors import UsageError
from compbench.runs.attendance import STUDY_JOURNALS, STUDY_PLAN, STUDY_VERSION
from compbench.runs.files import read_versioned, replace_file, writing
from compbench.runs.folder import RunFolder
from compbench.runs.format import PEOPLE, TIME_LIMIT, Job, Manifest, Settings
from compbench.study.assignment import assign
from compbench.study.links import write_links
from compbench.study.paperwork import CONSENT, QUESTIONS
from compbench.task.registry import get_task
from compbench.task.splits import TRAIN_SEEDS
from compbench.task.version import BENCHMARK_VERSION

MAX_INSTANCES = 1000

TUTORIAL = Job(task="l1.menu.module", seed=TRAIN_SEEDS.start + 1)
PRACTICE = tuple(Job(task=task, seed=TRAIN_SEEDS.start) for task in ("l1.order.dock", "l3.warranty.standard"))


class Seat(BaseModel, frozen=True):
    """A place in the study, for whoever has its link."""

    participant: str
    token: str
    code: str
    tasks: tuple[Job, ...]


class Plan(BaseModel, frozen=True):
    format_version: int = STUDY_VERSION
    seed: int
    url: str | None
    """Where participants will find the server, if the researcher has said."""
    tutorial: Job = TUTORIAL
    practice: tuple[Job, ...] = PRACTICE
    seats: tuple[Seat, ...]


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
        each: int = 7,
        seed: int = 0,
        url: str | None = None,
        indicator: bool = False,
        timeout: float = TIME_LIMIT,
    ) -> Self:
        if len(instances) > MAX_INSTANCES:
            raise UsageError(f"A study has at most {MAX_INSTANCES:,} instances, not {len(instances):,}.")
        for job in instances:
            get_task(job.task).require_no_asking()
        seats = [
            # The seed fixes who does what, and must not fix the secrets.
            Seat(
                participant=f"P{number:03}",
                token=secrets.token_urlsafe(16),
                code=secrets.token_hex(5).upper(),
                tasks=tuple(hand),
            )
            for number, hand in enumerate(assign(instances, participants, each, seed), 1)
        ]
        manifest = Manifest(
            benchmark_version=BENCHMARK_VERSION,
            agent=PEOPLE,
            settings=Settings(observe="screenshot", timeout=timeout, indicator=indicator),
            jobs=tuple(job for seat in seats for job in seat.tasks),
            started=datetime.now(UTC).isoformat(timespec="seconds"),
            versions={"compbench": version("compbench")},
        )
        if path.is_dir() and any(path.iterdir()):
            raise UsageError(f"{path} is not empty. Name a new folder.")
        study = cls(RunFolder.create(path, manifest), Plan(seed=seed, url=url, seats=tuple(seats)))
        with writing(path):
            path.chmod(0o700)  # it holds the links, and what people say of themselves
            (path / STUDY_JOURNALS).mkdir()
            for name in (CONSENT, QUESTIONS):
                shutil.copyfile(str(files(__package__) / name), path / name)
            write_links(path, study.tokens, url)
            replace_file(path / STUDY_PLAN, study.plan.model_dump_json(indent=2).encode())
        return study

    @classmethod
    def open(cls, path: Path) -> Self:
        unreadable = (
            f"{path} has no readable {STUDY_PLAN}. Name a folder that `compbench study create` wrote."
        )
        plan = read_versioned(path / STUDY_PLAN, Plan, STUDY_VERSION, unreadable)
        return cls(RunFolder.open(path), plan)

    @property
    def path(self) -> Path:
        return self.run.path

    @property
    def tokens(self) -> dict[str, str]:
        return {seat.participant: seat.token for seat in self.plan.seats}

    def journal(self, seat: Seat) -> Path:
        return self.path / STUDY_JOURNALS / f"{seat.participant}.jsonl"
