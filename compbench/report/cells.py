"""What a table is made of, and how a figure is written in one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from compbench.agents.prices import dollars
from compbench.report.format import CaseCount, Cost, Count, Figure

_STYLES = {
    **dict.fromkeys([*get_args(Count), *get_args(CaseCount), "tokens_per_case"], ",.0f"),
    **dict.fromkeys((it for it in get_args(Cost) if it.endswith("_tokens")), ",.0f"),
    **dict.fromkeys(["steps", "seconds", "model_seconds", "seconds_per_case"], ",.1f"),
    **dict.fromkeys(["change", "gap"], "+z.1%"),
    **dict.fromkeys(["pace", "steps_over_par"], ",.2f"),
    **dict.fromkeys(["error_rate", "harm_rate"], ".2%"),  # one case in 1,024 must show
}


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
    is_wide: bool = False
    """Its figures may be words, so it has a line of the page to itself however few its columns."""

    @property
    def has_details(self) -> bool:
        return any(cell.size for row in self.rows for cell in row.cells)

    @property
    def has_ranges(self) -> bool:
        return not self.prose and any(" to " in cell.text for row in self.rows for cell in row.cells)

    @property
    def is_narrow(self) -> bool:
        is_small = len(self.headings) == 2 or not (self.has_details or self.has_ranges)
        return is_small and not (self.prose or self.is_wide)


def cell_of(figure: Figure | None) -> Cell:
    if figure is None:
        return Cell()
    if figure.measure in ("cost", "cost_per_success", "cost_per_case"):
        return Cell(dollars(figure.ends[0]))
    text = " to ".join(format(end, _STYLES.get(figure.measure, "z.1%")) for end in figure.ends)
    if figure.low is None or figure.high is None:
        return Cell(text, size=f"n={figure.instances:,}" if figure.measure.startswith("pass") else "")
    ends = (f"{100 * end:z.1f}".replace("100.0", "100") for end in (figure.low, figure.high))
    return Cell(text, f"[{', '.join(ends)}]", f"n={figure.instances:,}")
