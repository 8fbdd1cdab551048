"""Choosing rows, and cutting them into pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from operator import attrgetter
from urllib.parse import urlencode

from pydantic import BaseModel

from compbench.view.runs import OUTCOMES, Row, Run

PAGE = 100
_CHOSEN = ("run", "outcome", "status", "level", "skill", "family")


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


@dataclass(frozen=True)
class Listing:
    rows: list[Row]
    """Those of this page."""
    matches: int
    page: int
    pages: int
    choices: dict[str, list[str]]
    """For each filter, the values that it offers."""


def listing(runs: Sequence[Run], selection: Selection) -> Listing:
    rows = [row for run in runs for row in run.rows.values()]
    choices = {name: sorted(map(str, set(map(attrgetter(name), rows)))) for name in _CHOSEN}
    choices |= {"run": [str(run.number) for run in runs], "outcome": list(OUTCOMES.values())}
    for name in _CHOSEN:
        if wanted := getattr(selection, name):
            rows = [row for row in rows if str(getattr(row, name)) == wanted]
    if text := selection.task.strip().lower():
        rows = [row for row in rows if text in row.task.lower()]
    # Several runs' attempts at one instance stand together.
    rows.sort(key=attrgetter("task", "seed", "run", "repeat"))
    pages = max(ceil(len(rows) / PAGE), 1)
    page = min(max(selection.page, 1), pages)
    return Listing(rows[(page - 1) * PAGE : page * PAGE], len(rows), page, pages, choices)
