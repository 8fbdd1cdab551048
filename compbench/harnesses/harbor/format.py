"""What the export, the sidecar and the collector agree on."""

import re
from hashlib import sha256
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from compbench.grading.verdict import Reward
from compbench.runs.files import read_versioned
from compbench.runs.format import FORMAT_VERSION, Job, Settings
from compbench.task.packs.format import Packed
from compbench.task.version import BENCHMARK_VERSION

SIDECAR, PORT = "office", 8800
"""The service that holds the episode, as the agent's container knows it."""
NAME = re.compile(r"l[1-4]-[0-9a-f]{16}")
"""Of a task's folder."""
EPISODE = Path("environment", SIDECAR, "episode.json")
"""In a task's folder."""

END, RECORD = "end", "record"
"""In the sidecar's folder: the pipe whose reader ends the episode, and what Harbor then takes away."""
RUN, REWARD, VERDICT = "run", "reward.txt", "verdict.txt"
"""In the record. The last two are there only if the episode has a verdict."""
ARTIFACT = "compbench"
"""The record's name among a trial's artifacts."""


class ExportedEpisode(BaseModel, frozen=True):
    format_version: int = FORMAT_VERSION
    benchmark_version: int = BENCHMARK_VERSION
    job: Job
    settings: Settings
    reward: Reward
    pack: tuple[Packed, ...]
    """The task itself, if it comes from a pack."""

    @classmethod
    def read(cls, file: Path, remedy: str) -> Self:
        return read_versioned(file, cls, FORMAT_VERSION, f"{file} is no exported episode. {remedy}")

    @property
    def name(self) -> str:
        """Harbor names containers and networks after a task, and an id can give its answer away."""
        digest = sha256(self.model_dump_json().encode()).hexdigest()
        return f"{self.job.task.partition('.')[0]}-{digest[:16]}"
