"""A mouse, including the drag and drop that the operating system would carry out."""

from .keyboard import Keyboard
from .tab import Tab

_BUTTON_BITS = {"left": 1, "middle": 4}


class Mouse:
    """Queues one tab's mouse events, and remembers where the pointer is and which buttons are held."""

    def __init__(self, tab: Tab, keyboard: Keyboard) -> None:
        self._tab = tab
        self._keyboard = keyboard
        self._position = (0.0, 0.0)
        self._held: list[str] = []

    def move(self, x: float, y: float) -> None:
        self._position = (x, y)
        if not self._tab.drag:
            self._send("mouseMoved", button=self._held[-1] if self._held else "none")
            if "left" in self._held:
                # If the move began a drag, the browser says so before the page answers.
                self._tab.run("nextFrame")
        if self._tab.drag:
            self._send_drag("dragEnter")
            self._send_drag("dragOver")

    def down(self, button: str, count: int = 1) -> None:
        if button not in self._held:
            self._held.append(button)
        if not self._tab.drag:
            self._send("mousePressed", button=button, clickCount=count)

    def up(self, button: str, count: int = 1) -> None:
        if button in self._held:
            self._held.remove(button)
        if self._tab.drag:
            self._send_drag("drop")
            self._tab.drag = None
        else:
            self._send("mouseReleased", button=button, clickCount=count)

    def click(self, button: str, times: int) -> None:
        for count in range(1, times + 1):
            self.down(button, count)
            self.up(button, count)

    def wheel(self, delta_x: float, delta_y: float) -> None:
        self._send("mouseWheel", deltaX=delta_x, deltaY=delta_y)
        # The compositor scrolls, and the page hears of it a frame later.
        self._tab.run("nextFrame")

    def _send(self, kind: str, **details: object) -> None:
        buttons = sum(_BUTTON_BITS[button] for button in self._held)
        self._queue("Input.dispatchMouseEvent", type=kind, buttons=buttons, **details)

    def _send_drag(self, kind: str) -> None:
        self._queue("Input.dispatchDragEvent", type=kind, data=self._tab.drag)
        self._tab.flush()

    def _queue(self, method: str, **params: object) -> None:
        x, y = self._position
        self._tab.queue(method, x=x, y=y, modifiers=self._keyboard.modifiers, **params)
