"""The browser as a screen, a mouse and a keyboard. Points are pixels of the picture that the model gets."""

import base64
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from PIL import Image

from compbench.agents.vendors.seat import Seat
from compbench.env.actions import ActionError
from compbench.env.browser import VIEWPORT
from compbench.env.browser.controls import MAX_KEYSTROKES
from compbench.env.pictures import png

ADVICE = (
    "The screen is {} pixels wide and {} high, and shows only the page. Pages have always loaded when an "
    "action returns, so you never need to wait. Click a drop-down to open it, and then click an option."
)
NO_ADDRESS_BAR = "There is no address bar: use goto, and Alt+Left to go back."

_NOTCH = 100
"""The real pixels that one click of the wheel scrolls."""
_DIRECTIONS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}

Point = Sequence[int] | None
"""None is where the pointer is."""


class Desktop:
    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self.width, self.height = seat.screen.size
        self.pointer = (0, 0)
        self._ids = (f"tab_{number}" for number in count(1))
        self.tabs = [next(self._ids)]
        """A name for each open tab, which stays the same when another closes."""

    @property
    def advice(self) -> str:
        return ADVICE.format(self.width, self.height)

    @property
    def active_tab(self) -> str:
        return self.tabs[int(self.seat.observation["active_page_index"][0])]

    def act(self, name: str, *arguments: object) -> None:
        active = self.active_tab
        try:
            self.seat.act(name, *arguments)
        finally:
            opened = len(self.seat.observation["open_pages_urls"]) - len(self.tabs)
            self.tabs += [next(self._ids) for _ in range(opened)]
            if opened < 0:  # only the active tab can be closed
                self.tabs.remove(active)

    def picture(self) -> str:
        return _encoded(self._shot().resize((self.width, self.height), Image.Resampling.LANCZOS))

    def zoom(self, region: Sequence[int]) -> str:
        """The region, enlarged to the size of a screenshot. What lies off the screen is left out."""
        if len(region) != 4:
            raise ActionError("A region is [x0, y0, x1, y1].")
        ends = (self.width, self.height) * 2
        left, top, right, bottom = (min(max(it, 0), end) for it, end in zip(region, ends, strict=True))
        if left >= right or top >= bottom:
            raise ActionError("The region has nothing of the screen. It goes from top left to bottom right.")
        growth = min(self.width / (right - left), self.height / (bottom - top))
        size = round((right - left) * growth), round((bottom - top) * growth)
        shot = self._shot()
        across, down = shot.width / self.width, shot.height / self.height
        box = left * across, top * down, min(right * across, shot.width), min(bottom * down, shot.height)
        return _encoded(shot.resize(size, Image.Resampling.LANCZOS, box))

    def mouse(self, action: str, point: Point, *more: object, keys: Sequence[str] = ()) -> None:
        """An action whose first arguments are x and y, with some keys held down."""
        aim = self._aim(point)
        with self._holding(keys):
            self.act(action, *aim, *more)
            self.pointer = aim

    def select_all(self) -> str:
        """After a click it stands for a triple click, which models use on fields and the browser lacks."""
        self.press(["Control+a"])
        return "This selected all the text, as Control+a does."

    def drag(self, start: Point, end: Point, keys: Sequence[str] = ()) -> None:
        self.mouse("mouse_drag_and_drop", start, *self._aim(end), keys=keys)
        self.pointer = self._aim(end)

    def turn_wheel(self, point: Point, direction: str, notches: int, keys: Sequence[str] = ()) -> None:
        length = notches * _NOTCH * self.width // VIEWPORT[0]
        self.mouse("scroll_at", point, *(way * length for way in _DIRECTIONS[direction]), keys=keys)

    def type(self, text: str) -> None:
        self.act("keyboard_type" if len(text) <= MAX_KEYSTROKES else "keyboard_insert_text", text)

    def press(self, chords: Sequence[str], times: int | None = None) -> None:
        if times is not None and times < 1:
            raise ActionError("repeat is at least 1.")
        for _ in range(times or 1):
            for chord in chords:
                self.act("keyboard_press", chord)

    def wait(self) -> None:
        """It is a step, but takes no time: every page is ready when an action returns."""
        self.act("noop", 0)

    @contextmanager
    def _holding(self, keys: Sequence[str]) -> Iterator[None]:
        held, refusal = [], None
        try:
            for key in keys:
                self.act("keyboard_down", key)
                held.append(key)
            yield
        except ActionError as error:  # and no `finally`, as an episode that is over takes no more steps
            refusal = error
        for key in reversed(held):
            self.act("keyboard_up", key)
        if refusal:
            raise refusal

    def _aim(self, point: Point) -> tuple[int, int]:
        if point is not None and len(point) != 2:
            raise ActionError("A coordinate is [x, y].")
        return self.pointer if point is None else (point[0], point[1])

    def _shot(self) -> Image.Image:
        return Image.fromarray(self.seat.observation["screenshot"])


def _encoded(picture: Image.Image) -> str:
    return base64.b64encode(png(picture)).decode()
