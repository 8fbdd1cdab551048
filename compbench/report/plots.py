"""A report's plots, as SVG."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import matplotlib as mpl
import matplotlib.figure
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator, PercentFormatter

from compbench.agents.prices import dollars
from compbench.report.costs import Standing, standings
from compbench.report.drawing import (
    EDGE,
    QUIET,
    RANGES,
    STYLE,
    Plot,
    as_svg,
    intervals_of,
    look_of,
    ranges_of,
)
from compbench.report.format import By, Figure, Measure, Report
from compbench.report.shifts.plots import shift_plots
from compbench.report.tables import RESULTS, skill_order

Panel = Callable[[Axes, int, Sequence[Sequence[Figure]]], None]
"""Draws one level, given each run's figures."""


def plots(report: Report) -> list[Plot]:
    if not any(figure.measure == "success" for figure in report.figures):
        return []
    with mpl.rc_context(mpl.rcParamsDefault), mpl.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser sets the text, in its own fonts
        ranges = RANGES * any(figure.value is None and not figure.words for figure in report.figures)
        return [*_plots(report, ranges), *shift_plots(report, ranges)]


def _plots(report: Report, ranges: str) -> Iterator[Plot]:
    if not report.has_only_shifts:
        yield from _successes(report, ranges)
    if any(figure.measure == "cost" for figure in report.figures):
        drawn = _draw(report, partial(_costs, report), "cost")
        yield Plot(
            "Success against cost", _note_on_costs(report) + ranges, drawn, RESULTS * report.has_only_shifts
        )


def _successes(report: Report, ranges: str) -> Iterator[Plot]:
    if len(report.runs) > 1 and any(figure.measure == "shared_success" for figure in report.figures):
        note = f"Success on the shared instances. Bars are 95% intervals.{ranges}"
        yield Plot("People and agents by skill", note, _draw(report, _skills, "shared_success"))
    else:
        yield Plot("Success by skill", f"Bars are 95% intervals.{ranges}", _draw(report, _skills))
        if any(figure.by == "budget" for figure in report.figures):
            note = f"Bands are 95% intervals. The dotted line is the papers' budget.{ranges}"
            yield Plot("Success against the step budget", note, _draw(report, _budgets, by="budget"))


def _note_on_costs(report: Report) -> str:
    levels = {figure.level for figure in report.figures if figure.measure == "cost"}
    shown = [standing for level in levels for standing in standings(report.figures, level).values()]
    notes = {
        "Bars are 95% intervals.": True,
        "The grey steps are the frontier: the most success that each cost has bought.": report.frontier,
        "A run whose cost is not known is a line across.": any(it.cost is None for it in shown),
        "A hollow mark lacks the cost or the verdict of some episodes, and is on no frontier.": any(
            it.cost is not None and not it.is_whole for it in shown
        ),
    }
    return " ".join(note for note, applies in notes.items() if applies)


def _draw(report: Report, panel: Panel, measure: Measure = "success", by: By = "level") -> str:
    """It has a panel for each level that has figures of that kind."""
    success = [figure for figure in report.figures if figure.measure == measure]
    levels = sorted({figure.level for figure in success if figure.by == by})
    labels = {run.label: number for number, run in enumerate(report.runs)}
    drawing = matplotlib.figure.Figure(figsize=(11, 2.8 + 0.15 * len(labels)), layout="constrained")
    for place, level in enumerate(levels, 1):
        axes = drawing.add_subplot(1, len(levels), place, title=f"L{level}")
        panel(axes, level, [[f for f in success if (f.run, f.level) == (label, level)] for label in labels])
    return as_svg(drawing, labels)


def _skills(axes: Axes, level: int, runs: Sequence[Sequence[Figure]]) -> None:
    skills = ["", *sorted({f.group for run in runs for f in run if f.by == "skill"}, key=skill_order)]
    for number, run in enumerate(runs):
        shown = [figure for figure in run if figure.by in ("level", "skill")]
        places = [skills.index(f.group) + 0.6 * ((number + 0.5) / len(runs) - 0.5) for f in shown]
        colour = look_of(number)["color"]
        axes.hlines(places, *intervals_of(shown), color=colour, linewidth=1.3)
        axes.hlines(places, *ranges_of(shown), color=colour, linewidth=6, alpha=0.35)
        for values in set(ranges_of(shown)):
            axes.plot(values, places, **look_of(number, linestyle=""))
    axes.set_yticks(range(len(skills)), [skill or f"All of L{level}" for skill in skills])
    axes.set(xlim=(-0.03, 1.03), ylim=(len(skills) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x")
    axes.set_axisbelow(True)


def _budgets(axes: Axes, level: int, runs: Sequence[Sequence[Figure]]) -> None:
    axes.axvline(15 if level == 1 else 50, color=QUIET, linestyle=":", linewidth=1)
    for number, run in enumerate(runs):
        if shown := [figure for figure in run if figure.by == "budget"]:
            steps, colour = [int(figure.group) for figure in shown], look_of(number)["color"]
            axes.fill_between(steps, *intervals_of(shown), color=colour, alpha=0.1, linewidth=0)
            axes.fill_between(steps, *ranges_of(shown), color=colour, alpha=0.25, linewidth=0)
            for values in set(ranges_of(shown)):
                axes.plot(steps, values, markevery=[-1], **look_of(number))
    axes.set(xlim=(0, None), ylim=(-0.03, 1.03), xlabel="Steps allowed")
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")


def _costs(report: Report, axes: Axes, level: int, _: Sequence[Sequence[Figure]]) -> None:
    placed = standings(report.figures, level)
    for number, run in enumerate(report.runs):
        if run.label in placed:
            _mark(axes, placed[run.label], look_of(number))
    costs = [standing.cost for standing in placed.values() if standing.cost is not None]
    if max(costs) > 25 * min(costs) > 0:  # with its margins, the axis then holds two powers of ten
        axes.set(xscale="log", xlim=(min(costs) / 2, max(costs) * 2))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.xaxis.set_major_locator(LogLocator(numticks=5))
    else:
        right = max(costs) * 1.2 or 1
        axes.set(xlim=(-0.03 * right, right))
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    if best := [
        (placed[run].cost or 0, placed[run].success.ends[0]) for run in report.frontier.get(level, ())
    ]:
        corners = [*best, (axes.get_xlim()[1], best[-1][1])]
        axes.step(*zip(*corners, strict=True), where="post", color=EDGE, linewidth=2, zorder=1.8)
    scale = ", on a log scale" * (axes.get_xscale() == "log")
    axes.set(ylim=(-0.03, 1.03), xlabel=f"Cost of an episode{scale}")
    axes.xaxis.set_major_formatter(lambda cost, _: dollars(cost))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")
    axes.set_axisbelow(True)


def _mark(axes: Axes, standing: Standing, look: dict[str, Any]) -> None:
    success, cost, colour = standing.success, standing.cost, look["color"]
    if cost is None:
        axes.axhspan(success.ends[0], success.ends[-1], color=colour, alpha=0.1, linewidth=0)
        for end in success.ends:
            axes.axhline(end, color=colour, linestyle=look["linestyle"], linewidth=1)
        return
    axes.vlines(cost, *intervals_of([success]), color=colour, linewidth=1.3)
    axes.vlines(cost, *ranges_of([success]), color=colour, linewidth=6, alpha=0.35)
    look = look | {"linestyle": "", "ms": 7, "markerfacecolor": colour if standing.is_whole else "white"}
    axes.plot([cost] * len(success.ends), success.ends, **look)
