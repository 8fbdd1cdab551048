"""A US keyboard, with Playwright's names for its keys."""

import re
import string
import sys
from dataclasses import dataclass

from compbench.env.actions import ActionError

from .tab import Tab

_MAC = sys.platform == "darwin"
_MODIFIER_BITS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}
# On macOS the system, not the browser, turns these shortcuts into edits.
_MAC_COMMANDS = {"KeyA": "selectAll", "KeyC": "copy", "KeyV": "paste", "KeyX": "cut", "KeyZ": "undo"}

# A key's code, its Windows key code, and its characters without and with Shift.
_PRINTING = [
    *((f"Key{letter}", ord(letter), letter.lower() + letter) for letter in string.ascii_uppercase),
    *((f"Digit{digit}", 48 + digit, f"{digit}{symbol}") for digit, symbol in enumerate(")!@#$%^&*(")),
    ("Space", 32, "  "),
    ("Semicolon", 186, ";:"),
    ("Equal", 187, "=+"),
    ("Comma", 188, ",<"),
    ("Minus", 189, "-_"),
    ("Period", 190, ".>"),
    ("Slash", 191, "/?"),
    ("Backquote", 192, "`~"),
    ("BracketLeft", 219, "[{"),
    ("Backslash", 220, "\\|"),
    ("BracketRight", 221, "]}"),
    ("Quote", 222, "'\""),
]
_SILENT = {
    "Backspace": 8,
    "Tab": 9,
    "Pause": 19,
    "CapsLock": 20,
    "Escape": 27,
    "PageUp": 33,
    "PageDown": 34,
    "End": 35,
    "Home": 36,
    "ArrowLeft": 37,
    "ArrowUp": 38,
    "ArrowRight": 39,
    "ArrowDown": 40,
    "PrintScreen": 44,
    "Insert": 45,
    "Delete": 46,
    "ContextMenu": 93,
    "NumLock": 144,
    "ScrollLock": 145,
    **{f"F{number}": 111 + number for number in range(1, 13)},
}


@dataclass(frozen=True)
class Key:
    name: str
    code: str
    number: int
    text: str = ""
    location: int = 0


def _layout() -> tuple[dict[str, Key], dict[str, Key]]:
    keys = {name: Key(name, name, number) for name, number in _SILENT.items()}
    shifted_keys = {}
    for code, number, characters in _PRINTING:
        plain, shifted = characters[0], characters[1]
        keys[shifted] = shifted_keys[code] = Key(shifted, code, number, shifted)
        keys[plain] = keys[code] = Key(plain, code, number, plain)
    for name, number in {"Shift": 16, "Control": 17, "Alt": 18, "Meta": 91}.items():
        keys[name] = keys[f"{name}Left"] = Key(name, f"{name}Left", number, location=1)
        keys[f"{name}Right"] = Key(name, f"{name}Right", number, location=2)
    keys["ControlOrMeta"] = keys["Meta" if _MAC else "Control"]
    keys["Enter"] = keys["\n"] = keys["\r"] = Key("Enter", "Enter", 13, "\r")
    keys["NumpadEnter"] = Key("Enter", "NumpadEnter", 13, "\r", location=3)
    return keys, shifted_keys


_KEYS, _SHIFTED_KEYS = _layout()


def known_key(name: str) -> str:
    if name not in _KEYS:
        raise ActionError(
            f"Unknown key {name!r}. Keys have names such as Enter, Tab, ArrowDown, Control and a."
        )
    return name


def combination(text: str) -> list[str]:
    """The keys of "Control+Shift+a". A plus sign with no key before it is itself a key."""
    return [known_key(name) for name in re.findall(r"(?s)(.[^+]*)\+?", text) or [""]]


class Keyboard:
    """Queues one tab's key events, and remembers which keys are held."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._held: dict[str, Key] = {}

    @property
    def modifiers(self) -> int:
        return sum({_MODIFIER_BITS.get(key.name, 0) for key in self._held.values()})

    def down(self, name: str) -> None:
        key = self._key(name)
        repeated = key.code in self._held
        self._held[key.code] = key
        is_shortcut = self.modifiers & ~_MODIFIER_BITS["Shift"]
        text = "" if is_shortcut else key.text
        edits = _MAC and self.modifiers == _MODIFIER_BITS["Meta"] and key.code in _MAC_COMMANDS
        commands = [_MAC_COMMANDS[key.code]] if edits else []
        kind = "keyDown" if text else "rawKeyDown"
        self._send(kind, key, text=text, unmodifiedText=text, autoRepeat=repeated, commands=commands)

    def up(self, name: str) -> None:
        key = self._key(name)
        self._held.pop(key.code, None)
        self._send("keyUp", key)

    def press(self, names: list[str]) -> None:
        for name in names:
            self.down(name)
        for name in reversed(names):
            self.up(name)

    def type(self, text: str) -> None:
        for character in text:
            if character in _KEYS:
                self.press([character])
            else:
                self.insert(character)

    def insert(self, text: str) -> None:
        self._tab.queue("Input.insertText", text=text)

    def _key(self, name: str) -> Key:
        shifted = self.modifiers & _MODIFIER_BITS["Shift"] and name in _SHIFTED_KEYS
        return _SHIFTED_KEYS[name] if shifted else _KEYS[name]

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
