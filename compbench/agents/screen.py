"""The screen as a model sees it. Actions are taken and stored in real pixels, whatever it counts in."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Self

from PIL import Image

from compbench.agents.model import Model, Points
from compbench.env import pictures
from compbench.env.actions import MAX_NUMBER, ActionError, parse
from compbench.env.browser import VIEWPORT
from compbench.task.move import Move

GRID = 1000

_POINTS = {"x": 0, "from_x": 0, "to_x": 0, "y": 1, "from_y": 1, "to_y": 1}
_AXES = _POINTS | {"dx": 0, "delta_x": 0, "dy": 1, "delta_y": 1}
_OUTSIDE = re.compile(r"^The point \((\S+), (\S+)\) is outside the viewport, which is .*? high\.")
_IN_PIXELS = (
    "The screenshot is {} pixels wide and {} high, and x and y count pixels from its top left corner."
)
_ON_THE_GRID = (
    f"On the screenshot, x runs from 0 at the left to {GRID} at the right, and y from 0 at the top to {GRID} "
    "at the bottom. Distances to scroll are in the same units."
)


@dataclass(frozen=True)
class Screen:
    points: Points = "pixels"
    width: int = VIEWPORT[0]
    """Of the picture that the model is sent."""

    @classmethod
    def of(cls, model: Model) -> Self:
        return cls(model.points, model.picture_width or VIEWPORT[0])

    @property
    def size(self) -> tuple[int, int]:
        return self.width, round(self.width * VIEWPORT[1] / VIEWPORT[0])

    @property
    def bulk(self) -> float:
        """How many screenshots' tokens its picture may take. In tiles, a smaller one may save none."""
        return max(1, self.width / VIEWPORT[0]) ** 2

    @property
    def description(self) -> str:
        return _ON_THE_GRID if self.points == "grid" else _IN_PIXELS.format(*self.size)

    @property
    def options(self) -> str:
        """Those of `compbench run` that show it so, each after a space."""
        return " --points grid" * (self.points == "grid") + f" --picture-width {self.width}" * self._is_scaled

    def picture(self, png: bytes) -> bytes:
        if not self._is_scaled:
            return png
        return pictures.png(Image.open(BytesIO(png)).resize(self.size, Image.Resampling.LANCZOS))

    def to_pixels(self, move: Move) -> Move:
        return self._converted(move, self._pixels)

    def from_pixels(self, move: Move) -> Move:
        """It gives back the model's own numbers, so that a stored run has what its prompts were made of."""
        return self._converted(move, self._units)

    def error(self, error: str) -> str:
        """The browser's complaint, in the model's units."""
        if self._extent == VIEWPORT or not (found := _OUTSIDE.match(error)):
            return error
        x, y = self._units("x", float(found[1])), self._units("y", float(found[2]))
        extent = "{} wide and {} high".format(*self._extent)
        return f"The point ({x}, {y}) is outside the screenshot, which is {extent}.{error[found.end() :]}"

    @property
    def _is_scaled(self) -> bool:
        return self.size != VIEWPORT

    @property
    def _extent(self) -> tuple[int, int]:
        return (GRID, GRID) if self.points == "grid" else self.size

    def _pixels(self, name: str, units: float) -> float:
        real, seen = VIEWPORT[_AXES[name]], self._extent[_AXES[name]]
        if self.points == "grid" and name in _POINTS and units == GRID:
            return real - 0.01  # a grid includes its far edge, and the viewport does not
        return _tidy(max(-MAX_NUMBER, min(units * real / seen, MAX_NUMBER)), digits=2)

    def _units(self, name: str, pixels: float) -> float:
        return _tidy(pixels * self._extent[_AXES[name]] / VIEWPORT[_AXES[name]], digits=1)

    def _converted(self, move: Move, convert: Callable[[str, float], float]) -> Move:
        if self._extent == VIEWPORT:
            return move
        try:
            action = parse(move.action)
        except ActionError:  # the environment will say so, and it stays in the model's own words
            return move
        numbers = [str(convert(name, it)) for name, it in action.arguments.items() if name in _AXES]
        if not numbers:
            return move
        button = action.arguments.get("button", "left")
        arguments = numbers if button == "left" else [*numbers, f"button={button!r}"]
        return replace(move, action=f"{action.name}({', '.join(arguments)})")


def _tidy(number: float, digits: int) -> float:
    rounded = round(float(number), digits)
    return int(rounded) if rounded.is_integer() else rounded
