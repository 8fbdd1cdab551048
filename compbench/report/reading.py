"""Run folders as tables of episodes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from pathlib import Path

import pandas as pd

from compbench.errors import UsageError
from compbench.runs.folder import RunFolder
from compbench.runs.format import PEOPLE, Manifest
from compbench.work.task import STEP_LIMITS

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
    superseded: int
    """Rows left out for a later row of the same episode."""


@dataclass(frozen=True)
class Run:
    """One agent's episodes. A suite holds one level, so they may lie in a folder for each."""

    parts: Sequence[Part]

    @property
    def manifest(self) -> Manifest:
        return self.parts[0].folder.manifest

    @property
    def is_study(self) -> bool:
        return self.manifest.agent == PEOPLE

    @cached_property
    def label(self) -> str:
        settings = self.manifest.settings
        manner = [
            self.manifest.player,
            *["tools"] * (settings.mode == "tools"),
            *["dialogue"] * settings.dialogue,
            *["protocol given"] * settings.give_protocol,
        ]
        return printable(f"{' + '.join(part.name for part in self.parts)} ({', '.join(manner)})")

    def same_with(self, other: "Run") -> list[str]:
        """The columns that make an instance the same in both. A dialogue rewords it, and so changes its
        fingerprint."""
        reworded = self.manifest.settings.dialogue != other.manifest.settings.dialogue
        return INSTANCE if reworded else [*INSTANCE, "fingerprint"]

    @cached_property
    def step_limits(self) -> dict[int, int]:
        return {
            level: part.folder.manifest.settings.max_steps or default
            for level, default in STEP_LIMITS.items()
            for part in self.parts
            if part.episodes.level.eq(level).any()
        }

    @cached_property
    def episodes(self) -> pd.DataFrame:
        return pd.concat([part.episodes for part in self.parts], ignore_index=True)

    @cached_property
    def graded(self) -> pd.DataFrame:
        return self.episodes[self.episodes.status != "error"]

    @cached_property
    def instances(self) -> pd.DataFrame:
        return instances_of(self.graded)


def instances_of(graded: pd.DataFrame) -> pd.DataFrame:
    """A row for each instance, with the mean of its repeats as `success`."""
    episodes = graded.groupby(INSTANCE)
    counts = episodes.success.agg(success="mean", passes="sum", repeats="size")
    return episodes[_TRAITS].first().join(counts).reset_index()


def printable(text: str) -> str:
    """One line, with nothing that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)


def read_runs(paths: Sequence[Path]) -> list[Run]:
    """Folders that differ only in their levels, and perhaps their step limits, make one run.

    A study comes first, so that the others are compared with it.
    """
    folders = [RunFolder.open(path) for path in paths]
    if twice := [path for path, count in Counter(path.resolve() for path in paths).items() if count > 1]:
        raise UsageError(f"{twice[0]} is named twice. Name each run folder once.")
    names = Counter(path.resolve().name for path in paths)
    runs: list[list[Part]] = []
    for folder in folders:
        name = folder.path.resolve().name
        part = _read(name if names[name] == 1 else str(folder.path), folder)
        if home := next((parts for parts in runs if all(_complement(part, each) for each in parts)), None):
            home.append(part)
        else:
            runs.append([part])
    return sorted(map(Run, runs), key=lambda run: not run.is_study)


def _read(name: str, folder: RunFolder) -> Part:
    rows = pd.DataFrame(map(attrgetter(*_COLUMNS), folder.results()), columns=_COLUMNS)
    rows = rows.astype({"seed": "int64", "level": "int64"} | dict.fromkeys(_NUMBERS, "float64"))
    episodes = rows.drop_duplicates([*INSTANCE, "repeat"], keep="last")
    if (episodes.success.isna() & (episodes.status != "error")).any():
        raise UsageError(f"A row in {folder.path} has neither a verdict nor an error. Mend or remove it.")
    return Part(name, folder, episodes, len(rows) - len(episodes))


def _complement(one: Part, other: Part) -> bool:
    def setup(manifest: Manifest) -> object:
        return manifest.agent, manifest.benchmark_version, manifest.settings.model_dump(exclude={"max_steps"})

    same = setup(one.folder.manifest) == setup(other.folder.manifest)
    return same and not one.episodes.level.isin(other.episodes.level).any()
