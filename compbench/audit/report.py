"""What an audit finds, and the report that it gives."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from pydantic import BaseModel

from compbench.audit.case import Probe
from compbench.audit.checks import CHECKS
from compbench.audit.guessing import Guessing
from compbench.errors import in_one_line

SHOWN = 5
"""How many failures a row names. It counts them all."""

Status = Literal["passed", "passed in part", "failed", "no cases", "not run"]
"""A check passes in part when its tests in the browser were left out."""


class Failure(BaseModel, frozen=True):
    task: str
    """Or the family or suite, where instances are judged together."""
    seed: int | None
    expected: str

    def __str__(self) -> str:
        return f"{self.task}{'' if self.seed is None else f' seed {self.seed}'}: {self.expected}"


class Row(BaseModel, frozen=True):
    name: str
    number: int
    fault: str
    status: Status
    tried: int
    failed: int
    failures: tuple[Failure, ...]


class Report(BaseModel, frozen=True):
    instances: int
    rows: tuple[Row, ...]
    guessing: tuple[Guessing, ...]

    @property
    def failed(self) -> bool:
        return any(row.failed for row in self.rows)


class Findings:
    """Everything is kept by the name of its check."""

    def __init__(self) -> None:
        self.tried = Counter[str]()
        self.failures = defaultdict[str, list[Failure]](list)
        self.measures = defaultdict[str, dict[tuple[str, int], Any]](dict)

    @contextmanager
    def checking(self, name: str, task: str, seed: int | None = None) -> Iterator[list[Probe]]:
        """Gives a list for the probes. A check that raises has failed, as the fault may lie in the task."""
        probes: list[Probe] = []
        try:
            yield probes
        except Exception as error:  # noqa: BLE001
            probes.append((f"nothing should be raised, but {in_one_line(error)}", False))
        self.tried[name] += len(probes)
        self.failures[name] += [Failure(task=task, seed=seed, expected=it) for it, held in probes if not held]

    def add(self, other: "Findings") -> None:
        self.tried += other.tried
        for name, failures in other.failures.items():
            self.failures[name] += failures
        for name, measures in other.measures.items():
            self.measures[name] |= measures

    def row(self, name: str, chosen: bool, browser: bool) -> Row:
        check, tried, failures = CHECKS[name], self.tried[name], self.failures[name]
        run, whole = chosen and (browser or check.tests), browser or not check.in_browser
        clean: Status = "passed" if whole else "passed in part"
        # Each task's first failure comes before any task's second.
        firsts = list({failure.task: failure for failure in reversed(failures)}.values())[::-1]
        return Row(
            name=name,
            number=list(CHECKS).index(name) + 1,
            fault=check.fault,
            status="failed" if failures else "not run" if not run else clean if tried else "no cases",
            tried=tried,
            failed=len(failures),
            failures=tuple(dict.fromkeys([*firsts, *failures]))[:SHOWN],
        )
