"""The list of episodes: each run's rows, kept in memory, and the filters and pages over them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil
from operator import attrgetter
from typing import Any, Self
from urllib.parse import urlencode

from pydantic import BaseModel

from compbench.errors import UsageError
from compbench.runs.folder import RunFolder
from compbench.runs.format import PEOPLE, Result

OUTCOMES = {False: "failed", True: "passed", None: "no verdict"}
_PAGE = 100
_FILTERS = ("run", "outcome", "status", "level", "skill", "family")
_EPISODE = attrgetter("task", "seed", "repeat")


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
    prompt_tokens: int | None
    cached_tokens: int | None
    completion_tokens: int | None
    cost: float | None
    error: str | None
    participant: str | None

    @classmethod
    def of(cls, run: int, result: Result) -> Self:
        values: dict[str, Any] = vars(result) | {"run": run, "outcome": OUTCOMES[result.success]}
        return cls(*(values[name] for name in cls.__match_args__))

    @property
    def address(self) -> str:
        return f"{self.run}/{self.task}/{self.seed}-{self.repeat}"


@dataclass
class Run:
    number: int
    folder: RunFolder
    rows: dict[str, Row] = field(default_factory=dict)
    """By address."""
    pending: int = 0
    """Planned episodes with no row."""
    trouble: str = ""
    """Why there may be more rows than these."""
    _stamp: tuple[int, int] | None = None

    @property
    def player(self) -> str:
        manifest = self.folder.manifest
        return ", ".join([manifest.player, *manifest.settings.variant])

    @property
    def has_costs(self) -> bool:
        return any(row.cost is not None for row in self.rows.values())

    def count(self, outcome: str) -> int:
        return sum(row.outcome == outcome for row in self.rows.values())

    @property
    def missing(self) -> int:
        return self.pending + self.count(OUTCOMES[None])

    @property
    def share_passed(self) -> str:
        """Of all planned episodes, so a range while any are missing."""
        if not (planned := len(self.rows) + self.pending):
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
            if stamp == self._stamp and self.folder.manifest.agent != PEOPLE:  # whose logs count too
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
        self.pending = len(set(map(_EPISODE, jobs)) - set(map(_EPISODE, rows)))


class Selection(BaseModel, frozen=True):
    """The list's query string. An episode's pages carry it too, for the way back."""

    run: str = ""
    outcome: str = ""
    status: str = ""
    level: str = ""
    skill: str = ""
    family: str = ""
    task: str = ""
    """Any part of the id."""
    page: int = 1

    def query(self, **changes: int) -> str:
        chosen = self.model_copy(update=changes).model_dump(exclude_defaults=True)
        return f"?{urlencode(chosen)}" if chosen else ""


class Listing:
    """One page of the rows that match, and for each filter the values that it offers."""

    def __init__(self, runs: Sequence[Run], selection: Selection) -> None:
        rows = [row for run in runs for row in run.rows.values()]
        self.choices = {name: sorted(map(str, set(map(attrgetter(name), rows)))) for name in _FILTERS}
        self.choices |= {"run": [str(run.number) for run in runs], "outcome": list(OUTCOMES.values())}
        for name in _FILTERS:
            if wanted := getattr(selection, name):
                rows = [row for row in rows if str(getattr(row, name)) == wanted]
        if text := selection.task.strip().lower():
            rows = [row for row in rows if text in row.task.lower()]
        # Several runs' attempts at one instance stand together.
        rows.sort(key=attrgetter("task", "seed", "run", "repeat"))
        self.matches, self.pages = len(rows), max(ceil(len(rows) / _PAGE), 1)
        self.page = min(max(selection.page, 1), self.pages)
        self.rows = rows[(self.page - 1) * _PAGE : self.page * _PAGE]
