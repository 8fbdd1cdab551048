"""Run folders as tables of episodes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import Self

import pandas as pd

from compbench.errors import UsageError
from compbench.report.unplayed import unplayed
from compbench.runs.folder import RunFolder
from compbench.runs.format import PEOPLE, Manifest
from compbench.task.task import STEP_LIMITS

INSTANCE = ["task", "seed"]
_TRAITS = ["fingerprint", "level", "skill", "family", "company"]
_NUMBERS = [
    "success",
    "progress",
    "side_effects",
    "protocol_opened",
    "steps",
    "seconds",
    "prompt_tokens",
    "completion_tokens",
    "model_seconds",
]
# Not load_run's columns: the actions are most of a run's size, and no figure needs them.
_COLUMNS = [*INSTANCE, "repeat", *_TRAITS, "status", "ending", "error", *_NUMBERS]


@dataclass(frozen=True)
class Part:
    """One folder of a run."""

    name: str
    folder: RunFolder
    episodes: pd.DataFrame
    """All that were planned. One that is `missing` has no numbers, and no status unless it is an error."""
    superseded: int
    """Rows left out for a later row of the same episode."""

    @classmethod
    def read(cls, name: str, folder: RunFolder) -> Self:
        rows = pd.DataFrame(map(attrgetter(*_COLUMNS), folder.counted_results()), columns=_COLUMNS)
        played = rows.drop_duplicates([*INSTANCE, "repeat"], keep="last")
        if (played.success.isna() & (played.status != "error")).any():
            raise UsageError(f"A row in {folder.path} has neither a verdict nor an error. Mend or remove it.")
        rest = pd.DataFrame(unplayed(folder, played), columns=_COLUMNS)
        types = {"seed": "int64", "level": "int64"} | dict.fromkeys(_NUMBERS, "float64")
        texts = dict.fromkeys(["fingerprint", "status", "ending", "error"], "object")
        episodes = pd.concat([each.astype(types | texts) for each in (played, rest)], ignore_index=True)
        episodes["missing"] = episodes.success.isna() | (episodes.status == "error")
        episodes.loc[episodes.missing, _NUMBERS] = float("nan")
        return cls(name, folder, episodes, len(rows) - len(played))

    @cached_property
    def levels(self) -> set[int]:
        return set(self.episodes.level)


@dataclass(frozen=True)
class Completion:
    """A run as it would be if every missing episode passed, or if every one failed."""

    episodes: pd.DataFrame
    instances: pd.DataFrame

    @classmethod
    def of(cls, episodes: pd.DataFrame, passed: bool) -> Self:
        whole = episodes.assign(success=episodes.success.mask(episodes.missing, float(passed)))
        return cls(whole, instances_of(whole))


@dataclass(frozen=True)
class Run:
    """One agent's episodes. A suite holds one level, so they may lie in a folder for each."""

    label: str
    parts: Sequence[Part]

    @property
    def manifest(self) -> Manifest:
        return self.parts[0].folder.manifest

    @property
    def is_study(self) -> bool:
        return self.manifest.agent == PEOPLE

    @cached_property
    def step_limits(self) -> dict[int, int]:
        return {
            level: part.folder.manifest.settings.max_steps or default
            for level, default in STEP_LIMITS.items()
            for part in self.parts
            if level in part.levels
        }

    @cached_property
    def episodes(self) -> pd.DataFrame:
        return pd.concat([part.episodes for part in self.parts], ignore_index=True)

    @cached_property
    def missing(self) -> int:
        return int(self.episodes.missing.sum())

    @cached_property
    def worst(self) -> Completion:
        return Completion.of(self.episodes, passed=False)

    @cached_property
    def best(self) -> Completion:
        return Completion.of(self.episodes, passed=True) if self.missing else self.worst

    def at(self, best: bool) -> Completion:
        return self.best if best else self.worst

    @property
    def instances(self) -> pd.DataFrame:
        """Those that were planned, without their scores."""
        return self.worst.instances[[*INSTANCE, *_TRAITS]]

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
