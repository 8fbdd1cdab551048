"""The plots of where a shift's cases went wrong."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, PowerNorm

from compbench.report.drawing import INK, QUIET, Plot, as_svg, look_of
from compbench.report.format import Measure, Trait
from compbench.report.shifts.marks import mark_columns, sheet
from compbench.report.shifts.scores import of_role
from compbench.report.shifts.view import CASES, QUARTERS, ShiftFigures, positions

_GRIDS: Mapping[str, Mapping[Trait, str]] = {
    "Accuracy by twist": {"twist": "Twist", "near_miss": "Near miss"},
    "Accuracy by event": {"event": "Event"},
}
_OF_A_CELL: tuple[Measure, ...] = ("accuracy", "cases", "wrong_cases")
_LONGEST_NAME = 40
_SHADES = LinearSegmentedColormap.from_list("wrong", ["#edf1f6", "#fbdcc0", "#f0a070", "#cf4f3a", "#86182f"])
_DEPTH = PowerNorm(0.5, 0, 1)
"""So that one wrong case in thirty shows."""
_DARK = 0.45
_STRIPE = 0.08
_HEAD = 2
"""The rows above a grid: the names of its parts, and the runs' marks."""


def case_plots(shifts: ShiftFigures, bars: str) -> Iterator[Plot]:
    if shifts.has("accuracy", "position"):
        note = f"In the order in which the player first acted on the cases. {bars}"
        yield Plot("Accuracy by position", note, _positions(shifts), CASES)
    for role in shifts.roles:
        note = "How many were right of the cases that had each, worst first. The darker, the more were wrong."
        if any(it and it.value is None for it in shifts.across("accuracy", "quarter", of_role(role, 1))):
            note += " A cell with a stripe has the range that the unknown cases allow."
        for title, parts in _GRIDS.items():
            if any(shifts.names(trait, role) for trait in parts):
                yield Plot(f"{title} in {role}", note, _grids(shifts, role, parts), CASES)


def _positions(shifts: ShiftFigures) -> str:
    drawing = sheet(shifts, 2.8)
    bands = {str(last): positions(last) for last in shifts.numbers("position", "")}
    panels = drawing.subplots(1, 2, sharey=True, width_ratios=[4, max(len(bands), 4)])
    ways: dict[Trait, tuple[str, Mapping[str, str]]] = {
        "quarter": ("By quarter of the shift", QUARTERS),
        "position": ("By the count of cases", bands),
    }
    for axes, (trait, (title, names)) in zip(panels, ways.items(), strict=True):
        mark_columns(axes, shifts, "accuracy", trait, {group: at for at, group in enumerate(names)})
        axes.set_xticks(range(len(names)), list(names.values()))
        axes.set(title=title, xlim=(-0.5, len(names) - 0.5))
    bottom = max(panels[0].get_ylim()[0], -0.03)
    panels[0].set_ylim(bottom, 1 + 0.04 * (1 - bottom))
    return as_svg(drawing, shifts.runs)


def _grids(shifts: ShiftFigures, role: str, parts: Mapping[Trait, str]) -> str:
    """The names run down as many grids as fit side by side."""
    names, cells = shifts.worst_first(role, *parts), len(parts) * len(shifts.runs)
    across = 3 if cells <= 2 else 2 if cells <= 6 else 1
    rows = -(-len(names) // across)
    drawing = sheet(shifts, 0.21 * (rows + _HEAD) + 0.1)
    for place, axes in enumerate(drawing.subplots(1, across, squeeze=False)[0]):
        if its := names[place * rows : (place + 1) * rows]:
            for turn, (trait, title) in enumerate(parts.items()):
                left = turn * (len(shifts.runs) + 0.15)
                axes.text(left + len(shifts.runs) / 2, -1.5, title, ha="center", va="center", weight="bold")
                _grid(axes, shifts, trait, [of_role(role, name) for name in its], left)
        axes.set_yticks(np.arange(len(its)) + 0.5, list(map(_label, its)), fontsize=9)
        axes.set(xticks=[], xlim=(0, cells + 0.15 * (len(parts) - 1)), ylim=(rows, -_HEAD), frame_on=False)
        axes.tick_params(left=False)
    return as_svg(drawing, shifts.runs)


def _grid(axes: Axes, shifts: ShiftFigures, trait: Trait, groups: Sequence[str], left: float) -> None:
    """A column for each run. A cell's shade is the best that its range allows, and its stripe's the worst."""
    shares = np.full((len(groups), 2 * len(shifts.runs)), np.nan)
    for column, (run, number) in enumerate(shifts.runs.items()):
        axes.plot(left + column + 0.5, -0.5, **look_of(number, linestyle=""))
        for row, group in enumerate(groups):
            accuracy, cases, wrong = (shifts.get(run, it, trait, group) for it in _OF_A_CELL)
            if accuracy and cases and wrong:
                least, most = accuracy.ends[0], accuracy.ends[-1]
                shares[row, 2 * column : 2 * column + 2] = 1 - least, 1 - most
                counts = f"{cases.ends[0] - wrong.ends[0]:,.0f} of {cases.ends[0]:,.0f}"
                text = f"{100 * least:.0f} to {most:.0%}" if accuracy.value is None else counts
                ink = "white" if 1 - most > _DARK else INK if least < 1 else QUIET
                axes.text(left + column + 0.5, row + 0.55, text, ha="center", va="center", size=8, color=ink)
    edges, lines = np.arange(shares.shape[1] + 1), np.arange(len(groups) + 1)
    edges = left + edges // 2 + _STRIPE * (edges % 2)
    axes.pcolormesh(edges, lines, shares, cmap=_SHADES, norm=_DEPTH, edgecolors="face", linewidth=0.4)
    axes.hlines(lines, edges[0], edges[-1], color="white", linewidth=1.5)
    axes.vlines(edges[::2], 0, len(groups), color="white", linewidth=1.5)


def _label(name: str) -> str:
    words = name.replace("_", " ")
    return words if len(words) <= _LONGEST_NAME else f"{words[: _LONGEST_NAME - 1]}…"
