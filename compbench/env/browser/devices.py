"""A keyboard, and a mouse with the drag and drop that the operating system would carry out."""

from .keys import KEYS, MAC, SHIFTED_KEYS, Key
from .tab import Tab

_BUTTON_BITS = {"left": 1, "middle": 4}
_MODIFIER_BITS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}
# On macOS the system, not the browser, turns these shortcuts into edits.
_MAC_COMMANDS = {"KeyA": "selectAll", "KeyC": "copy", "KeyV": "paste", "KeyX": "cut", "KeyZ": "undo"}


class Keyboard:
    """Queues one tab's key events. The keys that are held, by their codes, are the same for all tabs."""

    def __init__(self, tab: Tab, held: dict[str, Key]) -> None:
        self._tab = tab
        self.held = held

    @property
    def modifiers(self) -> int:
        return sum({_MODIFIER_BITS.get(key.name, 0) for key in self.held.values()})

    def down(self, key: Key) -> None:
        key = self._as_modified(key)
        repeated = key.code in self.held
        self.held[key.code] = key
        is_shortcut = self.modifiers & ~_MODIFIER_BITS["Shift"]
        text = "" if is_shortcut else key.text
        edits = MAC and self.modifiers in (_MODIFIER_BITS["Control"], _MODIFIER_BITS["Meta"])
        commands = [_MAC_COMMANDS[key.code]] if edits and key.code in _MAC_COMMANDS else []
        kind = "keyDown" if text else "rawKeyDown"
        self._send(kind, key, text=text, unmodifiedText=text, autoRepeat=repeated, commands=commands)

    def up(self, key: Key) -> None:
        key = self._as_modified(key)
        self.held.pop(key.code, None)
        self._send("keyUp", key)

    def press(self, keys: list[Key]) -> None:
        for key in keys:
            self.down(key)
        for key in reversed(keys):
            self.up(key)

    def type(self, text: str) -> None:
        for character in text.replace("\r\n", "\n"):
            if key := KEYS.get(character):
                self.press([key])
            else:
                self.insert(character)

    def insert(self, text: str) -> None:
        self._tab.queue("Input.insertText", text=text)

    def _as_modified(self, key: Key) -> Key:
        return SHIFTED_KEYS.get(key.code, key) if self.modifiers & _MODIFIER_BITS["Shift"] else key

    def _send(self, kind: str, key: Key, **details: object) -> None:
        details |= {"key": key.name, "code": key.code, "windowsVirtualKeyCode": key.number}
        details |= {"location": key.location, "modifiers": self.modifiers}
        self._tab.queue("Input.dispatchKeyEvent", type=kind, **details)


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
