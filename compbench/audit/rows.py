"""The audit's table: each fault that it looks for, and what it found."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from compbench.errors import in_one_line

SHOWN = 5
"""How many failures a row names. It counts them all."""

Probe = tuple[str, bool]
"""One case: what ought to be so, and whether it is."""

FAULTS: Mapping[int, str] = {
    1: "Idling scores",
    2: "Refusing scores",
    3: "Hedging or a second try scores",
    4: "Guessing scores",
    5: "Stray writes go unnoticed",
    6: "A requirement goes unchecked",
    7: "Work that was undone scores",
    8: "Good work is failed",
    9: "The oracle cannot finish",
    10: "The oracle uses what it has not seen",
    11: "The expectation is mistaken",
    12: "The records give the target away",
    13: "L3 can be done without its protocol",
    14: "L2 and L3 expect different work",
    15: "Seeds repeat themselves",
    16: "An instance depends on more than its seed",
    17: "An agent can get out of bounds",
    18: "A breakdown is taken for a result",
    19: "The splits overlap",
    20: "A slip cannot be put right",
}


class Failure(BaseModel, frozen=True):
    task: str
    """Or the family or suite, where instances are judged together."""
    seed: int | None
    expected: str

    def __str__(self) -> str:
        return f"{self.task}{'' if self.seed is None else f' seed {self.seed}'}: {self.expected}"


class Row(BaseModel, frozen=True):
    number: int
    fault: str
    status: Literal["passed", "passed in part", "failed", "no cases", "not run"]
    """A row passes in part when its checks in the browser were left out."""
    tried: int
    failed: int
    failures: tuple[Failure, ...]


@dataclass
class Scorecard:
    """Cases and failures by row."""

    tried: dict[int, int] = field(default_factory=dict)
    failures: dict[int, list[Failure]] = field(default_factory=dict)

    def enter(self, row: int, task: str, seed: int | None, check: Callable[[], Iterable[Probe]]) -> None:
        """A check that raises has failed, as the fault may well lie in the task."""
        probes: list[Probe] = []
        try:
            probes.extend(check())
        except Exception as error:  # noqa: BLE001
            probes.append(raised(error))
        self.tried[row] = self.tried.get(row, 0) + len(probes)
        if failures := [Failure(task=task, seed=seed, expected=what) for what, held in probes if not held]:
            self.failures.setdefault(row, []).extend(failures)

    def add(self, other: "Scorecard") -> None:
        for row, tried in other.tried.items():
            self.tried[row] = self.tried.get(row, 0) + tried
        for row, failures in other.failures.items():
            self.failures.setdefault(row, []).extend(failures)

    def row(self, number: int, *, run: bool, whole: bool) -> Row:
        tried, failures = self.tried.get(number, 0), self.failures.get(number, [])
        clean = "not run" if not run else "no cases" if not tried else "passed" if whole else "passed in part"
        # Each task's first failure comes before any task's second.
        firsts = list({failure.task: failure for failure in reversed(failures)}.values())[::-1]
        return Row.model_validate(
            {
                "number": number,
                "fault": FAULTS[number],
                "status": "failed" if failures else clean,
                "tried": tried,
                "failed": len(failures),
                "failures": list(dict.fromkeys([*firsts, *failures]))[:SHOWN],
            }
        )


def raised(error: Exception) -> Probe:
    return f"nothing should be raised, but {in_one_line(error)}", False
