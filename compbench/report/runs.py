"""Run folders as tables of episodes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from operator import attrgetter
from typing import Self, get_args

import pandas as pd

from compbench.agents.prices import GIVEN, Prices
from compbench.agents.usage import SEVERAL
from compbench.errors import UsageError
from compbench.report.format import Cost
from compbench.report.shifts.cases import read_cases, size_of
from compbench.runs.folder import RunFolder
from compbench.runs.format import PEOPLE, Job, Manifest, Settings
from compbench.runs.results import at_prices
from compbench.runs.spending import Spent, spent_in
from compbench.task.registry import get_packed, get_task, tasks
from compbench.task.splits import company_key
from compbench.task.task import STEP_LIMITS, Level

INSTANCE = ["task", "seed"]
SHIFTS: Level = 4
_TRAITS = ["fingerprint", "level", "skill", "family", "company"]
_SCORES = ["success", "progress", "side_effects", "protocol_opened", "harm"]
_NUMBERS = [*_SCORES, "par", "seconds", *get_args(Cost)]
# Not load_run's columns: the actions are most of a run's size, and no figure needs them.
_COLUMNS = [*INSTANCE, "repeat", *_TRAITS, "status", "ending", "error", "cause", "priced_by", *_NUMBERS]


@dataclass(frozen=True)
class Part:
    """One folder of a run."""

    name: str
    folder: RunFolder
    episodes: pd.DataFrame
    """All that were planned. One that is `missing` has no numbers, and no status unless it is an error."""
    superseded: int
    """Rows left out for a later row of the same episode."""
    prices: Prices | None
    """Those that were given to the report, or else to the run."""

    @classmethod
    def read(cls, name: str, folder: RunFolder, prices: Prices | None) -> Self:
        results = (at_prices(result, prices) for result in folder.counted_results())
        rows = pd.DataFrame(map(attrgetter(*_COLUMNS), results), columns=_COLUMNS)
        played = rows.drop_duplicates([*INSTANCE, "repeat"], keep="last")
        if (played.success.isna() & (played.status != "error")).any():
            raise UsageError(f"A row in {folder.path} has neither a verdict nor an error. Mend or remove it.")
        rest = pd.DataFrame(_without_a_row(folder, played), columns=_COLUMNS)
        types = {"seed": "int64", "level": "int64"} | dict.fromkeys(_NUMBERS, "float64")
        texts = dict.fromkeys(["fingerprint", "status", "ending", "error", "cause", "priced_by"], "object")
        episodes = pd.concat([each.astype(types | texts) for each in (played, rest)], ignore_index=True)
        episodes["missing"] = episodes.success.isna() | (episodes.status == "error")
        episodes.loc[episodes.missing, _NUMBERS] = float("nan")
        return cls(name, folder, episodes, len(rows) - len(played), prices or folder.manifest.settings.prices)

    @cached_property
    def levels(self) -> set[int]:
        return set(self.episodes.level)

    @cached_property
    def sizes(self) -> set[int]:
        """Those of its shifts."""
        return set(filter(None, map(size_of, set(self.episodes.task))))

    @cached_property
    def shifts(self) -> pd.DataFrame:
        """Those of its episodes, each with its number of `cases`, and their `tally` if it is known."""
        rows = self.episodes[self.episodes.level == SHIFTS]
        rows = rows.assign(cases=rows.task.map(size_of)).query("cases > 0")
        jobs = map(Job.model_validate, rows[[*INSTANCE, "repeat"]].to_dict("records"))
        tallies = [
            None if missing else read_cases(self.folder, job)
            for job, missing in zip(jobs, rows.missing, strict=True)
        ]
        return rows.assign(tally=pd.Series(tallies, rows.index, dtype=object))

    @cached_property
    def spent(self) -> Spent:
        costs = self.episodes.cost[~self.episodes.missing]
        if costs.isna().all() and not self.folder.discarded():  # which saves reading the rows again
            return Spent(unpriced=len(costs))
        return spent_in(self.folder, self.prices)

    @property
    def priced_by(self) -> list[str]:
        sources = {
            source for joined in set(self.episodes.priced_by.dropna()) for source in joined.split(SEVERAL)
        }
        return [f"{GIVEN} {self.prices}" if it == GIVEN else printable(it) for it in sorted(sources)]


def _without_a_row(folder: RunFolder, played: pd.DataFrame) -> Iterator[dict[str, object]]:
    """The other planned episodes. A task need not be installed: its id and the other rows tell nearly all."""
    done = set(zip(played.task, played.seed, played.repeat, strict=True))
    if jobs := [job for job in folder.counted_jobs() if (job.task, job.seed, job.repeat) not in done]:
        folder.mount_pack()
    of_tasks, of_families = (dict(zip(played[by], played.skill, strict=True)) for by in ("task", "family"))
    installed = cache(lambda id: get_task(id) if id in tasks() or get_packed(id) else None)
    for job in jobs:
        if not (parts := re.fullmatch(r"l(\d)\.([^.]+)\.(.+)", job.task)):
            raise UsageError(f"{folder.path} plans {job.task!r}, which is no task id. Mend its manifest.")
        (level, family, variant), task = parts.groups(), installed(job.task)
        skill = of_tasks.get(job.task, task.skill if task else of_families.get(family, "unknown"))
        company = company_key(family, variant, job.seed, task.companies if task else ())
        yield {**vars(job), "level": int(level), "skill": skill, "family": family, "company": company}


@dataclass(frozen=True)
class Run:
    """One agent's episodes. A suite holds one level, so they may lie in a folder for each."""

    label: str
    parts: Sequence[Part]
    is_at_best: bool = False
    """Whether its missing episodes are supposed to pass, and not to fail."""

    @property
    def manifest(self) -> Manifest:
        return self.parts[0].folder.manifest

    @property
    def is_study(self) -> bool:
        return self.manifest.agent == PEOPLE

    @cached_property
    def step_limits(self) -> dict[int, int | None]:
        return {level: its.max_steps or STEP_LIMITS.get(level) for level, its in self.settings.items()}

    @cached_property
    def settings(self) -> dict[Level, Settings]:
        """Those of the folder that has each level."""
        levels: tuple[Level, ...] = get_args(Level)
        return {n: part.folder.manifest.settings for n in levels for part in self.parts if n in part.levels}

    @cached_property
    def episodes(self) -> pd.DataFrame:
        return self._supposed([part.episodes for part in self.parts])

    @cached_property
    def shifts(self) -> pd.DataFrame:
        return self._supposed([part.shifts for part in self.parts if part.sizes] or [self.parts[0].shifts])

    def _supposed(self, parts: list[pd.DataFrame]) -> pd.DataFrame:
        rows = pd.concat(parts, ignore_index=True)
        return rows.assign(success=rows.success.mask(rows.missing, float(self.is_at_best)))

    @cached_property
    def instances(self) -> pd.DataFrame:
        return instances_of(self.episodes)

    @cached_property
    def missing(self) -> int:
        return int(self.episodes.missing.sum())

    @cached_property
    def _best(self) -> Self:
        return replace(self, is_at_best=True)

    def at(self, best: bool) -> Self:
        return self._best if best and self.missing else self

    def same_with(self, other: "Run") -> pd.DataFrame:
        """The task and seed of each instance that both have, unless they staged it differently."""
        both = self.instances.merge(other.instances, on=INSTANCE, suffixes=("", "_other"))
        # A dialogue rewords an instance, and so changes its fingerprint. One that is missing has none.
        if self.manifest.settings.dialogue == other.manifest.settings.dialogue:
            ours, theirs = both.fingerprint, both.fingerprint_other
            both = both[(ours == theirs) | ours.isna() | theirs.isna()]
        return both[INSTANCE]


def instances_of(episodes: pd.DataFrame) -> pd.DataFrame:
    """A row for each instance, with the mean of its repeats as `success`."""
    repeats = episodes.groupby(INSTANCE)
    counts = repeats.success.agg(success="mean", passes="sum", repeats="size")
    return repeats[_TRAITS].first().join(counts).reset_index()


def printable(text: str) -> str:
    """One line, with nothing that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)
