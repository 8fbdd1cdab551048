"""Reading and writing a run folder."""

import gzip
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from pydantic import ValidationError

from compbench.errors import UsageError
from compbench.runs.format import FORMAT_VERSION, Job, Manifest, Result, Step, Trace
from compbench.work.verdict import Grading

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class RunFolder:
    path: Path
    manifest: Manifest

    @classmethod
    def create(cls, path: Path, manifest: Manifest) -> Self:
        try:
            path.mkdir(parents=True, exist_ok=True)
            if any(path.iterdir()):
                raise UsageError(f"{path} is not empty. Give --out a new folder.")
            with (path / "manifest.json").open("x", encoding="utf-8") as file:
                file.write(manifest.model_dump_json(indent=2))
            (path / "results.jsonl").touch()
        except OSError as error:
            raise UsageError(
                f"Cannot write to {path}: {error.strerror}. Give --out another folder."
            ) from None
        return cls(path, manifest)

    @classmethod
    def open(cls, path: Path) -> Self:
        try:
            stored = json.loads((path / "manifest.json").read_bytes())
            if stored["format_version"] > FORMAT_VERSION:
                raise UsageError(
                    f"{path} has format version {stored['format_version']}, and this compbench reads up to "
                    f"{FORMAT_VERSION}. Upgrade compbench."
                )
            return cls(path, Manifest.model_validate(stored))
        except (OSError, json.JSONDecodeError, UnicodeError, KeyError, TypeError, ValidationError):
            raise UsageError(
                f"{path} has no readable manifest.json. Name a folder that `compbench run` wrote."
            ) from None

    def episode(self, job: Job) -> Path:
        return self.path / "episodes" / job.task / f"{job.seed}-{job.repeat}"

    def add(self, played: Trace | Result) -> Result:
        """Store an episode. Its row is written last, so that every row has its files."""
        result = played.result if isinstance(played, Trace) else played
        if isinstance(played, Trace):
            steps = "".join(f"{step.model_dump_json()}\n" for step in played.steps)
            files = {
                **played.screenshots,
                "steps.jsonl.gz": gzip.compress(steps.encode(), mtime=0),
                "grading.json": played.grading.model_dump_json().encode(),
            }
            self.episode(result).mkdir(parents=True)
            for name, content in files.items():
                (self.episode(result) / name).write_bytes(content)
        with (self.path / "results.jsonl").open("a", encoding="utf-8") as file:
            file.write(f"{result.model_dump_json()}\n")
        return result

    def results(self) -> Iterator[Result]:
        file = self.path / "results.jsonl"
        if not file.is_file():
            raise UsageError(f"{file} is missing. Copy the whole run folder.")
        with file.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    if line.strip():
                        yield Result.model_validate_json(line)
                except ValidationError as error:
                    problem = error.errors()[0]
                    cause = " ".join([*map(str, problem["loc"]), problem["msg"]])
                    raise UsageError(
                        f"Line {number} of {file} is damaged ({cause}). Mend or remove it."
                    ) from None

    def steps(self, job: Job) -> list[Step]:
        lines = gzip.decompress(self._read(job, "steps.jsonl.gz")).splitlines()
        return [Step.model_validate_json(line) for line in lines]

    def grading(self, job: Job) -> Grading:
        return Grading.model_validate_json(self._read(job, "grading.json"))

    def _read(self, job: Job, name: str) -> bytes:
        if not (file := self.episode(job) / name).is_file():
            raise UsageError(f"{file} is missing. Copy the whole run folder.")
        return file.read_bytes()


def load_run(path: str | os.PathLike[str]) -> "pd.DataFrame":
    """One row for each episode of a run, ordered by task, seed and repeat."""
    import pandas as pd  # slow to import, and workers have no use for it

    rows = [result.model_dump(mode="json") for result in RunFolder.open(Path(path)).results()]
    frame = pd.DataFrame(rows, columns=list(Result.model_fields)).astype(
        {"success": "boolean", "progress": float}
    )
    return frame.sort_values(["task", "seed", "repeat"], ignore_index=True)
