"""Marks with their intervals, for each run that has shifts, side by side."""

from collections.abc import Iterator, Mapping

import matplotlib.figure
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import MaxNLocator

from compbench.agents.prices import dollars
from compbench.report.drawing import intervals_of, look_of, ranges_of
from compbench.report.format import By, Figure, Measure
from compbench.report.shifts.view import ShiftFigures


def sheet(shifts: ShiftFigures, inches: float) -> matplotlib.figure.Figure:
    """With room for the legend below so many."""
    legend = 0.1 + 0.22 * -(-len(shifts.runs) // 2)
    return matplotlib.figure.Figure(
        figsize=(11, inches + legend), layout=ConstrainedLayoutEngine(wspace=0.05)
    )


def _runs(
    shifts: ShiftFigures, measure: Measure, by: By, places: Mapping[str, float], spread: float
) -> Iterator[tuple[list[Figure], list[float], int]]:
    """Each one's figures, their places, which are a little apart from the other runs', and its number."""
    for turn, (run, number) in enumerate(shifts.runs.items()):
        aside = spread * ((turn + 0.5) / len(shifts.runs) - 0.5)
        if shown := [figure for group in places if (figure := shifts.get(run, measure, by, group))]:
            yield shown, [places[figure.group] + aside for figure in shown], number


def mark_columns(
    axes: Axes,
    shifts: ShiftFigures,
    measure: Measure,
    by: By,
    places: Mapping[str, float],
    joined: bool = True,
) -> None:
    """The groups lie along the bottom."""
    for shown, across, number in _runs(shifts, measure, by, places, min(0.12 * len(shifts.runs), 0.6)):
        look = look_of(number, linewidth=1.2) if joined else look_of(number, linestyle="")
        if shown[0].low is not None:
            axes.vlines(across, *intervals_of(shown), color=look["color"], linewidth=1.1, alpha=0.55)
        axes.vlines(across, *ranges_of(shown), color=look["color"], linewidth=6, alpha=0.35)
        for values in dict.fromkeys(ranges_of(shown)):
            axes.plot(across, values, **look)
    _scale(axes, axes.yaxis, measure)


def mark_rows(axes: Axes, shifts: ShiftFigures, measure: Measure, by: By, names: Mapping[str, str]) -> None:
    """The groups lie down the side, under these names."""
    for shown, down, number in _runs(shifts, measure, by, {it: at for at, it in enumerate(names)}, 0.75):
        look = look_of(number, linestyle="")
        axes.hlines(down, *intervals_of(shown), color=look["color"], linewidth=1.1, alpha=0.45)
        axes.hlines(down, *ranges_of(shown), color=look["color"], linewidth=4, alpha=0.35)
        for values in dict.fromkeys(ranges_of(shown)):
            axes.plot(values, down, **look)
    for row in range(1, len(names), 2):
        axes.axhspan(row - 0.5, row + 0.5, color="#f3f5f8", linewidth=0, zorder=0)
    axes.set_yticks(range(len(names)), list(names.values()))
    axes.tick_params(left=False)
    axes.set(xlim=(-0.03, 1.03), ylim=(len(names) - 0.5, -0.5))
    _scale(axes, axes.xaxis, measure)


def _scale(axes: Axes, axis: Axis, measure: Measure) -> None:
    axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
    if measure == "cost_per_case":
        axis.set_major_formatter(lambda cost, _: dollars(cost))
    elif measure != "pace":
        axis.set_major_formatter(lambda share, _: f"{100 * share:z.4g}%")
    axis.grid()
    axes.set_axisbelow(True)
