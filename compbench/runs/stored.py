"""Reading an episode of a run that may be damaged, or may come from someone else."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from compbench.errors import UsageError
from compbench.grading.verdict import Grading
from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Step


class Unreadable(UsageError):
    """An episode's file is missing or damaged, or is not the run's own."""


@dataclass(frozen=True)
class StoredEpisode:
    """Reads nothing outside the run's folder, and fails only with `Unreadable`."""

    folder: RunFolder
    job: Job

    def has_files(self) -> bool:
        with self._reading("files") as files:
            return bool(files)

    def grading(self) -> Grading:
        with self._reading("grading"):
            return self.folder.grading(self.job)

    def steps(self) -> list[Step]:
        with self._reading("steps"):
            return self.folder.steps(self.job)

    def screenshot(self, name: str) -> bytes:
        with self._reading("screenshots") as files:
            if name not in files:
                raise UsageError(f"The episode's folder has no file {name!r}. Copy the whole run folder.")
            return files[name].read_bytes()

    @contextmanager
    def _reading(self, part: str) -> Iterator[dict[str, Path]]:
        cannot = f"Cannot read the {part} of {self.job.task!r}, seed {self.job.seed}."
        try:
            yield self._files()
        except UsageError as error:
            raise Unreadable(f"{cannot} {error}") from None
        except (OSError, EOFError, ValueError, zlib.error) as error:
            place = str(self.folder.episode(self.job))
            raise Unreadable(f"{cannot} A file in {place!r} is damaged. Copy it again.") from error

    def _files(self) -> dict[str, Path]:
        if self.job.task in ("..", ".") or Path(self.job.task).name != self.job.task:
            raise UsageError("That is a path, and no task id.")
        place, root = self.folder.episode(self.job), self.folder.path.resolve()
        files = [file for file in place.iterdir() if file.is_file()] if place.is_dir() else []
        if not all(file.resolve().is_relative_to(root) for file in files):
            raise UsageError("A link leads out of the run's folder. Put the file itself in its place.")
        return {file.name: file for file in files}
