"""BrowserGym's actions, one method each, under BrowserGym's names for them and their parameters."""

import time

from compbench.env.actions import Action, ActionError

from .devices import Keyboard, Mouse
from .keys import Key, combination, key_named
from .origin import ORIGIN, within_origin
from .shortcuts import NO_CONTEXT_MENU, NO_ZOOM, Command, browser_command
from .tab import Tab
from .tabs import Tabs

MAX_WAIT_MS = 5_000
MAX_KEYSTROKES = 1_000


class Controls:
    """Acts on one tab. A method starts its action; `Tabs.settle` waits for it and all that follows."""

    def __init__(self, tabs: Tabs, tab: Tab, held_keys: dict[str, Key]) -> None:
        self._tabs = tabs
        self._tab = tab
        self._keyboard = Keyboard(tab, held_keys)
        self._mouse = Mouse(tab, self._keyboard)

    def start(self, action: Action) -> None:
        if action.arguments.get("button") == "right":
            raise ActionError(NO_CONTEXT_MENU)
        getattr(self, action.name)(**action.arguments)

    def noop(self, wait_ms: float) -> None:
        time.sleep(max(0, min(wait_ms, MAX_WAIT_MS)) / 1000)
        self._tabs.channel.restart_clock()

    # Elements

    def click(self, bid: str, button: str, modifiers: list[str], times: int = 1) -> None:
        keys = list(dict.fromkeys(map(key_named, modifiers)))
        if others := [key.name for key in keys if not key.is_modifier]:
            raise ActionError(f"The modifiers are Alt, Control, Meta and Shift, and not {others[0]!r}.")
        x, y = self._tab.run("pointToClick", bid)
        for key in keys:
            self._keyboard.down(key)
        self._mouse.move(x, y)
        self._mouse.click(button, times)
        if keys:
            # Key events take a shorter way to the page, and would overtake the click.
            self._tab.flush()
        for key in keys:
            self._keyboard.up(key)

    def dblclick(self, bid: str, button: str, modifiers: list[str]) -> None:
        self.click(bid, button, modifiers, times=2)

    def hover(self, bid: str) -> None:
        self._mouse.move(*self._tab.run("pointToHover", bid))

    def drag_and_drop(self, from_bid: str, to_bid: str) -> None:
        # Refuse a bad destination before the button goes down.
        self._tab.run("checkReachable", to_bid)
        self.hover(from_bid)
        self._mouse.down("left")
        try:
            self.hover(to_bid)
        finally:
            self._mouse.up("left")

    def fill(self, bid: str, value: str, enable_autocomplete_menu: bool) -> None:
        if not self._tab.run("beginFill", bid, value):
            return
        inserted, typed = (value[:-1], value[-1:]) if enable_autocomplete_menu else (value, "")
        if inserted:
            self._keyboard.insert(inserted)
        else:
            self._keyboard.press(combination("Delete"))
        self._keyboard.type(typed)

    def clear(self, bid: str) -> None:
        self.fill(bid, "", enable_autocomplete_menu=False)

    def select_option(self, bid: str, options: str | list[str]) -> None:
        self._tab.run("select", bid, [options] if isinstance(options, str) else options)

    def focus(self, bid: str) -> None:
        self._tab.run("focus", bid)

    def press(self, bid: str, key_comb: str) -> None:
        self._command(combination(key_comb))  # Refuse the keys before the focus moves.
        self._tab.run("focusForKeys", bid)
        self.keyboard_press(key_comb)

    # Mouse

    def scroll(self, delta_x: float, delta_y: float) -> None:
        if any(key.name == "Control" for key in self._keyboard.held.values()):
            raise ActionError(f"Control is held down. {NO_ZOOM}")
        self._mouse.wheel(delta_x, delta_y)

    def scroll_at(self, x: float, y: float, dx: float, dy: float) -> None:
        self.mouse_move(x, y)
        self.scroll(dx, dy)

    def mouse_move(self, x: float, y: float) -> None:
        self._check_point(x, y)
        self._mouse.move(x, y)

    def mouse_down(self, x: float, y: float, button: str) -> None:
        self.mouse_move(x, y)
        self._mouse.down(button)

    def mouse_up(self, x: float, y: float, button: str) -> None:
        self.mouse_move(x, y)
        self._mouse.up(button)

    def mouse_click(self, x: float, y: float, button: str) -> None:
        self.mouse_move(x, y)
        self._mouse.click(button, times=1)

    def mouse_dblclick(self, x: float, y: float, button: str) -> None:
        self.mouse_move(x, y)
        self._mouse.click(button, times=2)

    def mouse_drag_and_drop(self, from_x: float, from_y: float, to_x: float, to_y: float) -> None:
        self._check_point(to_x, to_y)
        self.mouse_down(from_x, from_y, "left")
        self.mouse_up(to_x, to_y, "left")

    def _check_point(self, x: float, y: float) -> None:
        width, height = self._tabs.viewport
        if not (0 <= x < width and 0 <= y < height):
            raise ActionError(
                f"The point ({x:g}, {y:g}) is outside the viewport, which is {width} pixels wide and "
                f"{height} high. Coordinates start at its top left corner. Scroll to reach what lies beyond."
            )

    # Keyboard

    def keyboard_down(self, key: str) -> None:
        if not self._obeyed([key_named(key)]):
            self._keyboard.down(key_named(key))

    def keyboard_up(self, key: str) -> None:
        self._keyboard.up(key_named(key))

    def keyboard_press(self, key: str) -> None:
        if not self._obeyed(combination(key)):
            self._keyboard.press(combination(key))

    def keyboard_type(self, text: str) -> None:
        if len(text) > MAX_KEYSTROKES:
            most = f"keyboard_type takes at most {MAX_KEYSTROKES:,} characters."
            raise ActionError(f"{most} Use fill for more.")
        self._keyboard.type(text)

    def keyboard_insert_text(self, text: str) -> None:
        # A drop-down hears only keys.
        if self._tab.run("focusIsOnSelect"):
            self.keyboard_type(text)
        else:
            self._keyboard.insert(text)

    def _command(self, keys: list[Key]) -> Command | None:
        return browser_command([*(key for key in self._keyboard.held.values() if key.is_modifier), *keys])

    def _obeyed(self, keys: list[Key]) -> bool:
        """Carry out the keys if they are a shortcut of the browser's. If not, they are for the page."""
        index, count = self._tabs.open.index(self._tab), len(self._tabs.open)
        others = {"next": (index + 1) % count, "previous": index - 1, "last": -1}
        match command := self._command(keys):
            case "reload":
                self._tab.queue("Page.reload")
            case str(name) if name in others:
                self.tab_focus(others[name])
            case str(action):
                getattr(self, action)()
            case int(number) if number > count:
                raise ActionError(f"Control+{number} needs {number} open tabs.")
            case int(number):
                self.tab_focus(number - 1)
        return command is not None

    # Navigation

    def goto(self, url: str) -> None:
        if not (destination := within_origin(url)):
            raise ActionError(f"goto opens only pages of {ORIGIN}, by full address or by path.")
        self._tab.queue("Page.navigate", url=destination)

    def go_back(self) -> None:
        self._traverse_history(-1)

    def go_forward(self) -> None:
        self._traverse_history(+1)

    def _traverse_history(self, offset: int) -> None:
        history = self._tab.send("Page.getNavigationHistory").result()
        index = history["currentIndex"] + offset
        if 0 <= index < len(history["entries"]):
            self._tab.queue("Page.navigateToHistoryEntry", entryId=history["entries"][index]["id"])

    # Tabs

    def new_tab(self) -> None:
        self._tabs.add()

    def tab_close(self) -> None:
        self._tabs.close(self._tab)

    def tab_focus(self, index: int) -> None:
        count = len(self._tabs.open)
        if not -count <= index < count:
            raise ActionError(f"There is no tab {index}. The tabs are numbered from 0 to {count - 1}.")
        self._tabs.focus(self._tabs.open[index])
