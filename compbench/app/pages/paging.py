"""Cutting a long result into pages."""

import re
from dataclasses import dataclass
from urllib.parse import urlencode

from compbench.app.visit import Visit
from compbench.world.query import BadQuery


@dataclass(frozen=True)
class Paging:
    visit: Visit
    total: int
    size: int

    @property
    def last(self) -> int:
        return max(1, -(-self.total // self.size))

    @property
    def number(self) -> int:
        """The page asked for, or the last if there are no longer that many."""
        asked = self.visit.parameter("page") or "1"
        if not re.fullmatch("[1-9][0-9]{0,8}", asked):
            raise BadQuery(f"“{asked}” is not a page number.")
        return min(int(asked), self.last)

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    def address(self, number: int) -> str:
        kept = [pair for pair in self.visit.query if pair[0] != "page"]
        return f"{self.visit.path}?{urlencode([*kept, ('page', number)])}"
