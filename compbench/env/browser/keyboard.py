"""A keyboard, whose keys go to the page."""

from .keys import MAC, Key, key_for, with_shift
from .tab import Tab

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
            if key := key_for(character):
                self.press([key])
            else:
                self.insert(character)

    def insert(self, text: str) -> None:
        self._tab.queue("Input.insertText", text=text)

    def _as_modified(self, key: Key) -> Key:
        return with_shift(key) if self.modifiers & _MODIFIER_BITS["Shift"] else key

    def _send(self, kind: str, key: Key, **details: object) -> None:
        self._tab.queue(
            "Input.dispatchKeyEvent",
            type=kind,
            key=key.name,
            code=key.code,
            windowsVirtualKeyCode=key.number,
            location=key.location,
            modifiers=self.modifiers,
            **details,
        )
