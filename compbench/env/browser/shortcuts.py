"""The keys that Chrome keeps for itself. Sent to the page, they would silently do nothing."""

from collections.abc import Iterable
from typing import Literal

from compbench.env.actions import ActionError

from .keys import Key, combination

# The name of one of BrowserGym's actions, or of another command, or a tab's number, counted from 1.
Command = Literal["go_back", "go_forward", "new_tab", "tab_close", "reload", "next", "previous", "last"] | int

_COMMANDS: dict[Command, str] = {
    "go_back": "alt+Left ctrl+[ BrowserBack",
    "go_forward": "alt+Right ctrl+] BrowserForward",
    "reload": "F5 ctrl+F5 shift+F5 ctrl+r ctrl+shift+r BrowserRefresh",
    "new_tab": "ctrl+t ctrl+n",
    "tab_close": "ctrl+w ctrl+F4",
    "next": "ctrl+Tab ctrl+PageDown",
    "previous": "ctrl+shift+Tab ctrl+PageUp",
    "last": "ctrl+9",
    **{number: f"ctrl+{number}" for number in range(1, 9)},
}

NO_CONTEXT_MENU = (
    "This browser has no context menu. A middle click opens a link in a new tab, "
    "and Control+c and Control+v copy and paste."
)
NO_ZOOM = "This browser does not zoom. Scroll to see more of the page."
_REFUSALS = {
    NO_CONTEXT_MENU: "ContextMenu shift+F10",
    NO_ZOOM: "ctrl+= ctrl+shift+= ctrl+- ctrl+shift+- ctrl+0 ctrl+KP_Add ctrl+KP_Subtract ctrl+KP_0",
    "This browser has no address bar. Use goto.": "ctrl+l ctrl+k ctrl+e alt+d F6 alt+Home",
    "This browser has no find bar. Scroll, or use the page's own search.": "ctrl+f ctrl+g ctrl+shift+g F3",
    "This browser does not reopen closed tabs. Use new_tab and goto.": "ctrl+shift+t",
    "This browser does not save or print pages. Use the page's own buttons.": "ctrl+s ctrl+p ctrl+shift+p",
    "This keyboard has no Caps Lock. Type the capital letters themselves.": "CapsLock",
    "This browser shows only pages: it has no menus, tools or other windows.": (
        "F1 F7 F10 F11 F12 PrintScreen alt+e alt+f alt+F4 alt+Tab alt+shift+Tab alt+Space shift+Escape "
        "ctrl+d ctrl+h ctrl+j ctrl+o ctrl+q ctrl+u ctrl+shift+Delete ctrl+shift+PageUp ctrl+shift+PageDown "
        + " ".join(f"ctrl+shift+{letter}" for letter in "abcdijmnoqw")
    ),
}


def _chord(keys: Iterable[Key]) -> frozenset[str]:
    """Left and right are alike, and so are Control and Command."""
    modifiers = {"Shift": "Shift", "Alt": "Alt", "Control": "Control", "Meta": "Control"}
    return frozenset(modifiers.get(key.name, key.code) for key in keys)


_COMMAND_OF = {_chord(combination(each)): it for it, chords in _COMMANDS.items() for each in chords.split()}
_REFUSAL_OF = {_chord(combination(each)): it for it, chords in _REFUSALS.items() for each in chords.split()}


def browser_command(keys: Iterable[Key]) -> Command | None:
    """What the browser does when these keys are down together, or None if they are the page's."""
    chord = _chord(keys)
    if chord in _REFUSAL_OF:
        raise ActionError(_REFUSAL_OF[chord])
    return _COMMAND_OF.get(chord)
