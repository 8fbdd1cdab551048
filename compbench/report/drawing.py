"""The look that all of a report's plots share."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib.figure
from matplotlib.lines import Line2D

from compbench.report.format import Figure

INK, QUIET, EDGE, LINE = "#1b2430", "#566173", "#b4bdca", "#dde2e9"
_COLOURS = ("#0b62b0", "#c8550a", "#17663f", "#6c35a3", "#a31d47", "#566173", "#0a6874")
_MARKERS = "osD^v"
_DASHES = ("-", "--", "-.", ":")
RANGES = " Two marks with a stripe between them are the range that missing episodes allow."
STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "compbench",  # else each drawing has ids of its own
    "text.parse_math": False,  # a dollar in a run's name is a dollar
    "font.sans-serif": ["Arial", "Liberation Sans", "Helvetica", "DejaVu Sans"],
    "font.size": 10,
    "text.color": INK,
    "axes.edgecolor": LINE,
    "axes.labelcolor": QUIET,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "grid.color": LINE,
    "xtick.color": LINE,
    "ytick.color": LINE,
    "xtick.labelcolor": QUIET,
    "ytick.labelcolor": INK,
}


@dataclass(frozen=True)
class Plot:
    title: str
    note: str
    svg: str
    section: str = ""
    """The title of the tables that it goes with, if they are not the first."""


def look_of(run: int, **changes: object) -> dict[str, Any]:
    """Runs differ by more than colour."""
    look = {"color": _COLOURS[run % 7], "marker": _MARKERS[run % 5], "linestyle": _DASHES[run % 4], "ms": 5}
    return look | changes


def as_svg(drawing: matplotlib.figure.Figure, labels: Mapping[str, int]) -> str:
    """With a legend of these runs, which are given with their places in the report."""
    keys = [Line2D([], [], **look_of(run)) for run in labels.values()]
    names = [label if len(label) <= 70 else f"{label[:20]}…{label[-49:]}" for label in labels]
    drawing.legend(keys, names, loc="outside lower center", ncols=2, frameon=False, handlelength=3)
    text = io.StringIO()
    drawing.savefig(text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    # The page names the picture as a whole; read aloud, its labels mean nothing.
    return '<svg aria-hidden="true"' + text.getvalue().partition("<svg")[2]


def ranges_of(figures: Sequence[Figure]) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """The lower ends and the upper, which are the same if nothing is missing."""
    return tuple(figure.ends[0] for figure in figures), tuple(figure.ends[-1] for figure in figures)


def intervals_of(figures: Sequence[Figure]) -> tuple[list[float], list[float]]:
    return [figure.low or 0 for figure in figures], [figure.high or 0 for figure in figures]
