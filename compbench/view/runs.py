"""A run's rows, kept in memory and read again when the run has grown."""

from dataclasses import dataclass, field
from typing import Any, Self

from compbench.errors import UsageError
from compbench.runs.folder import RunFolder
from compbench.runs.format import PEOPLE, Job, Result

OUTCOMES = {False: "failed", True: "passed", None: "no verdict"}


@dataclass(frozen=True, slots=True)
class Row:
    """What the pages show of a result. A whole one, with its actions, takes many times the memory."""

    run: int
    task: str
    seed: int
    repeat: int
    level: int
    skill: str
    family: str
    company: str
    status: str
    outcome: str
    progress: float | None
    steps: int
    seconds: float
    error: str | None
    participant: str | None

    @classmethod
    def of(cls, run: int, result: Result) -> Self:
        values: dict[str, Any] = vars(result) | {"run": run, "outcome": OUTCOMES[result.success]}
        return cls(*(values[name] for name in cls.__match_args__))

    @property
    def address(self) -> str:
        return _address(self.run, self)


def _address(run: int, episode: Job | Row) -> str:
    return f"{run}/{episode.task}/{episode.seed}-{episode.repeat}"


@dataclass
class Run:
    number: int
    folder: RunFolder
    rows: dict[str, Row] = field(default_factory=dict)
    """By address."""
    unplayed: int = 0
    """Planned episodes with no row."""
    trouble: str = ""
    """Why there may be more rows than these."""
    _stamp: tuple[int, int] | None = None

    @property
    def agent(self) -> str:
        """Who played, as every page names them."""
        return self.folder.manifest.player

    def count(self, outcome: str) -> int:
        return sum(row.outcome == outcome for row in self.rows.values())

    @property
    def missing(self) -> int:
        return self.unplayed + self.count(OUTCOMES[None])

    @property
    def share_passed(self) -> str:
        """Of all planned episodes, so a range while any are missing."""
        if not (planned := len(self.rows) + self.unplayed):
            return "-"
        passed = self.count(OUTCOMES[True])
        return " to ".join(f"{count / planned:.1%}" for count in sorted({passed, passed + self.missing}))

    def refresh(self) -> None:
        file, rows, trouble = self.folder.path / "results.jsonl", [], ""
        jobs = self.folder.manifest.jobs
        try:
            if not file.resolve().is_relative_to(self.folder.path.resolve()):
                raise UsageError(f"{file} leads out of the run's folder. Put the file itself in its place.")
            status = file.stat()
            stamp = (status.st_size, status.st_mtime_ns)
            if stamp == self._stamp and self.folder.manifest.agent != PEOPLE:  # whose journals count too
                return
            self._stamp = stamp
            try:
                for result in self.folder.counted_results():
                    rows.append(Row.of(self.number, result))
                jobs = self.folder.counted_jobs()
            except UsageError as error:
                trouble = f"{error} No rows are shown from there on."
        except (OSError, RuntimeError, UsageError) as error:  # RuntimeError is a loop of links
            self._stamp, trouble = None, f"Cannot read the results. {error}"
        self.rows, self.trouble = {row.address: row for row in rows}, trouble
        self.unplayed = sum(_address(self.number, job) not in self.rows for job in jobs)
