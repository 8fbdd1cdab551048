"""The plots of a report's shifts: how they go with size, and people beside agents."""

from collections.abc import Iterator, Mapping
from math import log2

import numpy as np
from matplotlib.axes import Axes
from matplotlib.markers import CARETLEFT, CARETRIGHT
from matplotlib.ticker import NullLocator
from scipy.special import expit, logit

from compbench.report.drawing import QUIET, Plot, as_svg, look_of
from compbench.report.format import Figure, Measure, Report
from compbench.report.shifts.case_plots import case_plots
from compbench.report.shifts.marks import mark_columns, mark_rows, sheet
from compbench.report.shifts.scores import of_role
from compbench.report.shifts.view import WHOLE, ShiftFigures, title_of

_BY_SIZE: Mapping[Measure, str] = {
    "error_rate": "Errors per case",
    "harm": "Shifts with harm",
    "pace": "Pace",
    "cost_per_case": "Cost of a right case",
}
_SHARED: Mapping[Measure, str] = {
    "success": "Shifts passed",
    "error_rate": "Errors per case",
    "harm": "Shifts with harm",
}
_MARGIN = 0.9
"""Beside the sizes played, in doublings."""


def shift_plots(report: Report, ranges: str) -> Iterator[Plot]:
    if not (shifts := ShiftFigures(report)).runs:
        return
    bars = f"Bars are 95% intervals.{ranges}"
    if shifts.has("success", "shared"):
        yield Plot("People and agents on the shared shifts", bars, _shared(shifts))
    note = (
        f"{bars} Curves are the logistic fits. Under them are the horizons, where they cross a half. "
        "An arrow points beyond the sizes played."
    )
    yield Plot("Success against size", note, _success(shifts), WHOLE)
    note = f"Over all roles. {bars}" + " A pace of 1 is the oracle's." * shifts.has("pace", "size")
    yield Plot("Errors, harm and pace against size", note, _conduct(shifts), WHOLE)
    yield from case_plots(shifts, bars)


def _shared(shifts: ShiftFigures) -> str:
    drawing = sheet(shifts, 0.6 + len(shifts.scopes) * (0.2 + 0.1 * len(shifts.runs)))
    panels = drawing.subplots(1, len(_SHARED), sharey=True)
    for axes, (measure, title) in zip(panels, _SHARED.items(), strict=True):
        mark_rows(axes, shifts, measure, "shared", {role: title_of(role) for role in shifts.scopes})
        axes.set_title(title)
    return as_svg(drawing, shifts.runs)


def _success(shifts: ShiftFigures) -> str:
    columns = min(len(shifts.scopes), 4)
    rows, heights = -(-len(shifts.scopes) // columns), [2.3, 0.2 * len(shifts.runs) + 0.15]
    drawing = sheet(shifts, rows * (sum(heights) + 0.8))
    grid = drawing.add_gridspec(2 * rows, columns, height_ratios=heights * rows)
    for place, role in enumerate(shifts.scopes):
        row, column = divmod(place, columns)
        axes = drawing.add_subplot(grid[2 * row, column], title=title_of(role))
        strip = drawing.add_subplot(grid[2 * row + 1, column], sharex=axes)
        _against_size(axes, shifts, "success", role, joined=False)
        axes.axhline(0.5, color=QUIET, linestyle=":", linewidth=1)
        axes.set(ylim=(-0.04, 1.04), xlabel="", yticks=[0, 0.25, 0.5, 0.75, 1])
        axes.tick_params(labelbottom=False, labelleft=not column)
        for line, (run, number) in enumerate(shifts.runs.items()):
            if found := shifts.get(run, "horizon", "role", role):
                sizes = shifts.numbers("size", role, [run])
                _curve(
                    axes,
                    [shifts.get(run, "fitted", "size", of_role(role, it)) for it in sizes],
                    sizes,
                    number,
                )
                _horizon(strip, found, sizes, line, number)
        strip.set(ylim=(len(shifts.runs) - 0.3, -0.7), xlabel="Cases in a shift")
        strip.set_yticks([(len(shifts.runs) - 1) / 2], ["" if column else "Horizon"])
        strip.tick_params(left=False)
        strip.grid(axis="x")
        strip.set_axisbelow(True)
    return as_svg(drawing, shifts.runs)


def _against_size(axes: Axes, shifts: ShiftFigures, measure: Measure, role: str, joined: bool = True) -> None:
    sizes = shifts.numbers("size", "")
    mark_columns(axes, shifts, measure, "size", {of_role(role, it): np.log2(it) for it in sizes}, joined)
    axes.set_xticks(np.log2(sizes), [f"{size:,}" for size in sizes])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set(xlim=(np.log2(sizes[0]) - _MARGIN, np.log2(sizes[-1]) + _MARGIN), xlabel="Cases in a shift")


def _curve(axes: Axes, fitted: list[Figure | None], sizes: list[int], number: int) -> None:
    """Only over the sizes played. In log odds it is a straight line."""
    if len(rates := [figure.ends[0] for figure in fitted if figure]) > 1:
        places, odds = np.log2(sizes), logit(np.clip(rates, 1e-15, 1 - 1e-15))
        between = np.linspace(places[0], places[-1], 60)
        axes.plot(
            between, expit(np.interp(between, places, odds)), **look_of(number, marker=""), linewidth=1.4
        )


def _horizon(axes: Axes, horizon: Figure, sizes: list[int], line: int, number: int) -> None:
    least, most = np.log2([sizes[0], sizes[-1]])
    look, beyond = look_of(number, linestyle=""), (least - 0.7 * _MARGIN, most + 0.7 * _MARGIN)

    def between(low: float | None, high: float | None) -> tuple[float, float]:
        return log2(low) if low else beyond[0], log2(high) if high else beyond[1]

    axes.hlines(line, *between(horizon.low, horizon.high), color=look["color"], linewidth=1.3)
    for end, edge, arrow in zip((horizon.low, horizon.high), beyond, (CARETLEFT, CARETRIGHT), strict=True):
        if end is None:
            axes.plot(edge, line, marker=arrow, color=look["color"], ms=5, markeredgewidth=0)
    if horizon.value is None:
        axes.hlines(line, *between(horizon.at_least, horizon.at_most), color=look["color"], lw=6, alpha=0.35)
    # An end that is no estimate, and only the last size played, gets no mark.
    inner = [end for end in horizon.ends if horizon.value or sizes[0] < end < sizes[-1]]
    axes.plot(np.log2(inner), [line] * len(inner), **look)


def _conduct(shifts: ShiftFigures) -> str:
    shown = [measure for measure in _BY_SIZE if shifts.has(measure, "size")]
    drawing = sheet(shifts, 2.7)
    for axes, measure in zip(drawing.subplots(1, len(shown)), shown, strict=True):
        _against_size(axes, shifts, measure, "")
        axes.set_title(_BY_SIZE[measure])
        if measure == "pace":
            axes.axhline(1, color=QUIET, linestyle=":", linewidth=1)
        top = min(axes.get_ylim()[1], 1) if measure in _SHARED else axes.get_ylim()[1] * 1.05
        axes.set_ylim(-0.04 * top, 1.04 * top)
    return as_svg(drawing, shifts.runs)
