"""Where an episode that has no row belongs among the levels, skills, families and companies."""

import re
from collections.abc import Iterator
from functools import cache

import pandas as pd

from compbench.errors import UsageError
from compbench.runs.folder import RunFolder
from compbench.task.registry import get_packed, get_task, tasks
from compbench.task.splits import company_key


def unplayed(folder: RunFolder, played: pd.DataFrame) -> Iterator[dict[str, object]]:
    """The task need not be installed, as its id and the run's other rows tell nearly all."""
    done = set(zip(played.task, played.seed, played.repeat, strict=True))
    jobs = [job for job in folder.counted_jobs() if (job.task, job.seed, job.repeat) not in done]
    if not jobs:
        return
    folder.mount_pack()
    of_tasks = dict[str, str](zip(played.task, played.skill, strict=True))
    of_families = dict[str, str](zip(played.family, played.skill, strict=True))

    @cache
    def traits(task: str) -> tuple[int, str, str, str, tuple[str, ...]]:
        if not (parts := re.fullmatch(r"l(\d)\.([^.]+)\.(.+)", task)):
            raise UsageError(f"{folder.path} plans {task!r}, which is no task id. Mend its manifest.")
        level, family, variant = parts.groups()
        is_installed = task in tasks() or get_packed(task)
        skill = get_task(task).skill if is_installed else of_families.get(family, "unknown")
        return (
            int(level),
            of_tasks.get(task, skill),
            family,
            variant,
            get_task(task).companies if is_installed else (),
        )

    for job in jobs:
        level, skill, family, variant, among = traits(job.task)
        company = company_key(family, variant, job.seed, among)
        yield {**vars(job), "level": level, "skill": skill, "family": family, "company": company}
