"""The keys of a US keyboard, by the names that the DOM, Playwright, xdotool and pyautogui give them."""

import re
import string
import sys
from dataclasses import dataclass

from compbench.env.actions import ActionError

MAC = sys.platform == "darwin"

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
_NUMPAD = [
    *((str(digit), 96 + digit, str(digit)) for digit in range(10)),
    ("Multiply", 106, "*"),
    ("Add", 107, "+"),
    ("Subtract", 109, "-"),
    ("Decimal", 110, "."),
    ("Divide", 111, "/"),
]
_SILENT = {
    "Backspace": 8,
    "Tab": 9,
    "Pause": 19,
    "CapsLock": 20,
    "Escape": 27,
    **dict(zip(("PageUp", "PageDown", "End", "Home"), range(33, 37), strict=True)),
    **dict(zip(("ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"), range(37, 41), strict=True)),
    "PrintScreen": 44,
    "Insert": 45,
    "Delete": 46,
    "ContextMenu": 93,
    "NumLock": 144,
    "ScrollLock": 145,
    "BrowserBack": 166,
    "BrowserForward": 167,
    "BrowserRefresh": 168,
    **{f"F{number}": 111 + number for number in range(1, 13)},
}
_MODIFIERS = {
    "Shift": (16, "shift"),
    "Control": (17, "control ctrl ctl"),
    "Alt": (18, "alt option opt"),
    "Meta": (91, "meta cmd command super win windows os"),
}
_OTHER_NAMES = {
    "Enter": "return ret linefeed",
    "Escape": "esc",
    "Delete": "del",
    "Insert": "ins",
    "Space": "spacebar",
    "PageUp": "pgup prior",
    "PageDown": "pgdn pgdown next",
    "ArrowLeft": "left leftarrow",
    "ArrowUp": "up uparrow",
    "ArrowRight": "right rightarrow",
    "ArrowDown": "down downarrow",
    "PrintScreen": "print prtsc prtscr",
    "ContextMenu": "menu apps",
    "BrowserBack": "xf86back",
    "BrowserForward": "xf86forward",
    "BrowserRefresh": "xf86refresh xf86reload",
    "-": "dash hyphen",
    "=": "equals",
    ".": "dot",
}
# What X11 calls the punctuation marks, in the order of `string.punctuation`.
_KEYSYMS = """exclam quotedbl numbersign dollar percent ampersand apostrophe parenleft parenright asterisk
    plus comma minus period slash colon semicolon less equal greater question at bracketleft backslash
    bracketright asciicircum underscore grave braceleft bar braceright asciitilde"""


@dataclass(frozen=True)
class Key:
    name: str
    code: str
    number: int
    text: str = ""
    location: int = 0

    @property
    def is_modifier(self) -> bool:
        return self.name in _MODIFIERS


def _layout() -> tuple[dict[str, Key], dict[str, Key]]:
    keys = {name: Key(name, name, number) for name, number in _SILENT.items()}
    shifted_keys = {}
    for code, number, characters in _PRINTING:
        plain, shifted = characters[0], characters[1]
        keys[shifted] = shifted_keys[code] = Key(shifted, code, number, shifted)
        keys[plain] = keys[code] = Key(plain, code, number, plain)
    keys["Enter"] = keys["\n"] = keys["\r"] = Key("Enter", "Enter", 13, "\r")
    keys["\t"] = keys["Tab"]
    return keys, shifted_keys


def _names(keys: dict[str, Key]) -> dict[str, Key]:
    """Every name of a key, in lower case and run together."""
    names = {name.lower(): key for name, key in keys.items() if len(name) > 1}
    names |= {other: keys[name] for name, others in _OTHER_NAMES.items() for other in others.split()}
    names |= {name: keys[mark] for name, mark in zip(_KEYSYMS.split(), string.punctuation, strict=True)}
    names |= {f"kp{name}": key for name, key in names.items()}
    for name, number, text in [*_NUMPAD, ("Enter", 13, "\r")]:
        key = Key(keys[text].name, f"Numpad{name}", number, text, location=3)
        names |= {prefix + name.lower(): key for prefix in ("numpad", "num", "kp")}
    for name, (_, spellings) in _MODIFIERS.items():
        # An agent cannot know which system it is on, so Command does what Control does.
        meant = "Control" if name == "Meta" and not MAC else name
        for side, location, endings in (("Left", 1, ("", "l", "left")), ("Right", 2, ("r", "right"))):
            key = Key(meant, meant + side, _MODIFIERS[meant][0], location=location)
            names |= {spelling + ending: key for spelling in spellings.split() for ending in endings}
    return names | {"controlormeta": names["meta"]}


# By the character that each types or its name, and by its code.
KEYS, SHIFTED_KEYS = _layout()
_NAMES = _names(KEYS)


def key_named(name: str) -> Key:
    """Letter case counts only in a single character, which is the key that types it."""
    name = name.strip() or name
    if len(name) == 1 and (name in KEYS or name.isprintable()):
        return KEYS.get(name) or Key(name, "", 0, name)
    if key := _NAMES.get(re.sub(r"[ _-]", "", name).lower()):
        return key
    raise ActionError(
        f"Unknown key {name!r}. Keys have names such as Enter, Tab, ArrowDown, Control and a. "
        "keyboard_press takes one key, or several at once as in Control+a. keyboard_type types text."
    )


def combination(text: str) -> list[Key]:
    """The keys of "Control+Shift+a" or "ctrl-a". A plus sign with no key before it is itself a key."""
    joined = re.sub(r"(?i)\b(ctrl|control|shift|alt|option|cmd|command|meta|super)-(?=.)", r"\1+", text)
    return [key_named(name) for name in re.findall(r"(?s)(.[^+]*)\+?", joined) or [""]]
