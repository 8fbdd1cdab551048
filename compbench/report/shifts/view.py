"""The figures of a report's shifts, arranged for its tables and plots."""

from collections.abc import Sequence
from statistics import fmean

from compbench.report.format import By, Figure, Measure, Report
from compbench.report.runs import SHIFTS
from compbench.report.shifts.cases import band
from compbench.report.shifts.scores import of_role

WHOLE, CASES = "Shifts", "Cases of the shifts"
"""The titles of the two sections."""
QUARTERS = {"1": "First", "2": "Second", "3": "Third", "4": "Last"}


class ShiftFigures:
    def __init__(self, report: Report) -> None:
        self._figures = {(f.run, f.measure, f.by, f.group): f for f in report.figures if f.level == SHIFTS}
        played = {run for run, measure, _, _ in self._figures if measure == "horizon"}
        self.runs = {run.label: number for number, run in enumerate(report.runs) if run.label in played}
        """Those that have shifts, each with its place among all."""
        self.roles = sorted({group for _, _, by, group in self._figures if by == "role" and group})
        self.scopes = ["", *self.roles] if len(self.roles) > 1 else self.roles
        """All roles together, if they are several, and each."""

    def get(self, run: str, measure: Measure, by: By, group: str) -> Figure | None:
        return self._figures.get((run, measure, by, group))

    def across(self, measure: Measure, by: By, group: str) -> list[Figure | None]:
        return [self.get(run, measure, by, group) for run in self.runs]

    def has(self, measure: Measure, by: By) -> bool:
        return any(key[1:3] == (measure, by) for key in self._figures)

    def names(self, by: By, role: str, runs: Sequence[str] = ()) -> set[str]:
        """Of a role's groups, or of those over all roles."""
        groups = (it for run, _, its, it in self._figures if its == by and (not runs or run in runs))
        return {name for owner, _, name in (group.rpartition(".") for group in groups) if owner == role}

    def numbers(self, by: By, role: str, runs: Sequence[str] = ()) -> list[int]:
        return sorted(map(int, self.names(by, role, runs)))

    def worst_first(self, role: str, *ways: By) -> list[str]:
        """The names in any of these ways of grouping, by the share of their cases that went right."""

        def share_wrong(way: By, name: str) -> float:
            group = of_role(role, name)
            wrong, cases = self.across("wrong_cases", way, group), self.across("cases", way, group)
            return fmean([a.ends[0] / b.ends[0] for a, b in zip(wrong, cases, strict=True) if a and b] or [0])

        names = sorted(set[str]().union(*(self.names(way, role) for way in ways)))
        return sorted(names, key=lambda name: [-share_wrong(way, name) for way in ways])


def title_of(role: str) -> str:
    return role or "All roles"


def positions(last: int) -> str:
    return f"{band(last).start:,}\N{EN DASH}{last:,}"
