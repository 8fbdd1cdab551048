"""What tables are made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Cell:
    text: str = "-"
    interval: str = ""
    size: str = ""

    def __str__(self) -> str:
        return f"{self.text} {self.interval}".strip()


@dataclass(frozen=True)
class Row:
    name: str
    cells: Sequence[Cell]
    rank: Literal["", "total", "part"] = ""


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    headings: Sequence[str]
    rows: Sequence[Row]
    prose: bool = False
    """Whether the cells are words, and not numbers."""

    @property
    def has_details(self) -> bool:
        return any(cell.size for row in self.rows for cell in row.cells)

    @property
    def has_ranges(self) -> bool:
        return not self.prose and any(" to " in cell.text for row in self.rows for cell in row.cells)

    @property
    def is_narrow(self) -> bool:
        return not self.prose and (len(self.headings) == 2 or not (self.has_details or self.has_ranges))


@dataclass(frozen=True)
class Section:
    title: str
    tables: Sequence[Table]
