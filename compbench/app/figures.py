"""The geometry of charts. The template turns a figure into SVG."""

import math
from dataclasses import dataclass, field

from compbench.world.charts import Chart, Mark

COLOURS = ("#2f6fb3", "#c4610f", "#2b8a62", "#9152b0", "#b8394a", "#15808f", "#80701a", "#5a6578", "#b04a8f")

_WIDTH, _WIDE = 480, 1000
_TOP, _FLOOR = 36, 210
_LINE_HEIGHT = 12


@dataclass(frozen=True)
class Shape:
    path: str
    colour: str
    mark: Mark | None = None
    """None for a line, which is stroked and says nothing to a screen reader."""


@dataclass(frozen=True)
class Caption:
    x: float
    y: float
    text: str
    anchor: str = "middle"
    slanted: bool = False
    colour: str = ""


@dataclass(frozen=True)
class Figure:
    width: int
    height: int
    legend: dict[str, str]
    shapes: list[Shape] = field(default_factory=list)
    captions: list[Caption] = field(default_factory=list)

    def colour(self, mark: Mark) -> str:
        return self.legend.get(mark.series, COLOURS[0])


def draw(chart: Chart) -> Figure:
    legend = {series: COLOURS[i % len(COLOURS)] for i, series in enumerate(chart.series) if series}
    return {"Bar": _bars, "Column": _columns, "Line": _lines, "Pie": _pie}[chart.type](chart, legend)


def _box(x: float, y: float, width: float, height: float) -> str:
    # A mark of zero keeps a sliver, so that it can be seen and pointed at.
    return f"M{x:.1f} {y:.1f}h{max(width, 1):.1f}v{max(height, 1):.1f}h{-max(width, 1):.1f}z"


def _by_label(chart: Chart) -> list[list[Mark]]:
    return [[mark for mark in chart.marks if mark.label == label] for label in chart.labels]


def _share(chart: Chart, mark: Mark) -> float:
    return mark.count / max(mark.count for mark in chart.marks)


def _bars(chart: Chart, legend: dict[str, str]) -> Figure:
    thickness, left = (14 if legend else 22), 170
    pitch = thickness * len(chart.series) + 10
    figure = Figure(_WIDE if legend else _WIDTH, pitch * len(chart.labels) + 8, legend)
    for index, (label, marks) in enumerate(zip(chart.labels, _by_label(chart), strict=True)):
        top = 8 + index * pitch
        figure.captions.append(Caption(left - 8, top + pitch / 2 - 1, label, "end"))
        for row, mark in enumerate(marks):
            y, length = top + row * thickness, _share(chart, mark) * (figure.width - left - 85)
            figure.shapes.append(Shape(_box(left, y, length, thickness - 1), figure.colour(mark), mark))
            text = f"{mark.count} ({mark.percent}%)"
            figure.captions.append(Caption(left + length + 6, y + thickness / 2 + 4, text, "start"))
    return figure


def _axes(chart: Chart, legend: dict[str, str]) -> tuple[Figure, list[float]]:
    """An upright figure with its baseline and labels, and the middle of each label's slot."""
    width = _WIDE if legend else _WIDTH
    slot = (width - 50) / len(chart.labels)
    middles = [40 + slot * (index + 0.5) for index in range(len(chart.labels))]
    crowded = 7 * max(map(len, chart.labels)) > slot
    figure = Figure(width, _FLOOR + (80 if crowded else 24), legend)
    figure.shapes.append(Shape(f"M40 {_FLOOR}H{figure.width - 10}", "#b9c1cc"))
    anchor = "end" if crowded else "middle"
    for x, label in zip(middles, chart.labels, strict=True):
        figure.captions.append(Caption(x + 8 * crowded, _FLOOR + 16, label, anchor, crowded))
    return figure, middles


def _level(chart: Chart, mark: Mark) -> float:
    return _FLOOR - _share(chart, mark) * (_FLOOR - _TOP)


def _value(figure: Figure, x: float, y: float, mark: Mark) -> None:
    if figure.legend:
        figure.captions.append(Caption(x, y - 6, str(mark.count)))
    else:
        figure.captions.extend([Caption(x, y - 20, str(mark.count)), Caption(x, y - 7, f"{mark.percent}%")])


def _columns(chart: Chart, legend: dict[str, str]) -> Figure:
    figure, middles = _axes(chart, legend)
    thickness = min(48, 0.8 * (figure.width - 50) / len(chart.marks))
    for middle, marks in zip(middles, _by_label(chart), strict=True):
        for column, mark in enumerate(marks):
            x, y = middle + (column - len(marks) / 2) * thickness, _level(chart, mark)
            figure.shapes.append(Shape(_box(x, y, thickness - 1, _FLOOR - y), figure.colour(mark), mark))
            _value(figure, x + thickness / 2, y, mark)
    return figure


def _lines(chart: Chart, legend: dict[str, str]) -> Figure:
    figure, middles = _axes(chart, legend)
    for series in chart.series:
        marks = [mark for mark in chart.marks if mark.series == series]
        points = (f"{x:.1f} {_level(chart, mark):.1f}" for x, mark in zip(middles, marks, strict=True))
        figure.shapes.append(Shape("M" + "L".join(points), figure.colour(marks[0])))
    for x, at_label in zip(middles, _by_label(chart), strict=True):
        for mark in at_label:
            dot = f"M{x - 4:.1f} {_level(chart, mark):.1f}a4 4 0 1 0 8 0a4 4 0 1 0-8 0"
            figure.shapes.append(Shape(dot, figure.colour(mark), mark))
        if not legend:
            _value(figure, x, _level(chart, at_label[0]), at_label[0])
            continue
        # Values that are close together are stacked, each in the colour of its line.
        y = float(_FLOOR + _LINE_HEIGHT)
        for mark in sorted(at_label, key=lambda mark: mark.count):
            y = min(y - _LINE_HEIGHT, _level(chart, mark) - 4)
            figure.captions.append(Caption(x + 7, y, str(mark.count), "start", colour=figure.colour(mark)))
    return figure


def _pie(chart: Chart, legend: dict[str, str]) -> Figure:
    figure = Figure(_WIDTH, max(240, 22 * len(chart.marks) + 20), legend)
    middle, radius, total, angle = 120, 105, sum(mark.count for mark in chart.marks), 0.0

    def rim(angle: float) -> str:
        return f"{middle + radius * math.sin(angle):.2f} {middle - radius * math.cos(angle):.2f}"

    for index, mark in enumerate(chart.marks):
        # Two half arcs, since one arc cannot draw a whole circle.
        half, colour = math.pi * mark.count / total, COLOURS[index % len(COLOURS)]
        arcs = "".join(f"A{radius} {radius} 0 0 1 {rim(angle + half * part)}" for part in (1, 2))
        figure.shapes.append(Shape(f"M{middle} {middle}L{rim(angle)}{arcs}z", colour, mark))
        angle += 2 * half
        y = figure.height / 2 + 22 * (index - len(chart.marks) / 2) + 15
        figure.captions.append(Caption(246, y, "■", "start", colour=colour))
        figure.captions.append(Caption(262, y, f"{mark.label}: {mark.count} ({mark.percent}%)", "start"))
    return figure
