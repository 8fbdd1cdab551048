"""Anthropic's browser toolset, on the browser's screen and its accessibility tree."""

import re

from anthropic.tools.browser import (
    BetaAbstractBrowserToolset20260801,
    BetaBrowserMemberResult,
    BetaBrowserNavigateResult,
    BetaBrowserState,
    BetaScreenshotResult,
    BetaToolsetCallContext,
)
from anthropic.types import beta

from compbench.agents.vendors.anthropic_toolsets import OFF, Members, held, refusals
from compbench.agents.vendors.desktop import Desktop
from compbench.agents.vendors.page import REF, Page
from compbench.env.actions import ActionError
from compbench.env.browser.origin import HOST

_SWITCHED_OFF: beta.BetaBrowserToolsetConfigsParam = {
    "right_click": OFF,
    "hold_key": OFF,
    "javascript_exec": OFF,
    "file_upload": OFF,
    "read_console": OFF,
    "read_network": OFF,
}
_MEMBER_FOR = {
    "select_option": "form_input",
    "goto": "navigate",
    "tab_close()": "close_tab",
    "keyboard_press": "key",
    "keyboard_type": "type",
}
"""The environment's errors name its own actions."""
_HISTORY = {"back": ("go_back",), "forward": ("go_forward",), "reload": ("keyboard_press", "F5")}
_NOTCHES = 3


def toolset(desktop: Desktop) -> Members:
    return Members(_Browser(desktop), desktop.advice, "Not executed: an earlier action in this turn failed.")


class _Browser(BetaAbstractBrowserToolset20260801):
    def __init__(self, desktop: Desktop) -> None:
        super().__init__(configs=_SWITCHED_OFF)
        self._desktop, self._reported = desktop, list(desktop.tabs)

    def execute(
        self,
        context: BetaToolsetCallContext,
        name: beta.BetaBrowserMemberName,
        input: beta.BetaBrowserMemberInput,
    ) -> BetaBrowserMemberResult:
        with refusals(_reworded):
            if "tab_id" in type(input).model_fields and (tab := vars(input)["tab_id"]):
                _bring_forward(self._desktop, tab)
            return _perform(self._desktop, input)

    def _browser_state(self, context: BetaToolsetCallContext) -> BetaBrowserState:
        opened = [tab for tab in self._desktop.tabs if tab not in self._reported]
        self._reported = list(self._desktop.tabs)
        return BetaBrowserState(
            tabs=_tabs(self._desktop), state_changes=[{"type": "tab_opened", "tab_id": tab} for tab in opened]
        )


def _perform(desktop: Desktop, it: beta.BetaBrowserMemberInput) -> BetaBrowserMemberResult:
    match it:
        case beta.BetaBrowserScreenshotInput():
            return BetaScreenshotResult(data=desktop.picture())
        case beta.BetaBrowserZoomInput():
            return BetaScreenshotResult(data=desktop.zoom(it.region))
        case beta.BetaBrowserReadPageInput():
            return Page(desktop.seat.observation).read(it.filter, it.ref, it.depth)
        case beta.BetaBrowserFindInput():
            return Page(desktop.seat.observation).find(it.query)
        case beta.BetaBrowserGetPageTextInput():
            return Page(desktop.seat.observation).text()
        case beta.BetaBrowserNavigateInput():
            return _navigate(desktop, it.url.strip())
        case beta.BetaBrowserListTabsInput():
            return _tabs(desktop)
        case beta.BetaBrowserNewTabInput():
            desktop.act("new_tab")
            return _active_tab(desktop)
        case beta.BetaBrowserSwitchTabInput():  # its tab has been brought forward, as any call's is
            return _active_tab(desktop)
        case beta.BetaBrowserCloseTabInput():
            desktop.act("tab_close")
        case beta.BetaBrowserLeftClickInput():
            _click(desktop, "click", it.target, "left", held(it.modifiers))
        case beta.BetaBrowserMiddleClickInput():
            _click(desktop, "click", it.target, "middle", held(it.modifiers))
        case beta.BetaBrowserDoubleClickInput():
            _click(desktop, "dblclick", it.target, "left", held(it.modifiers))
        case beta.BetaBrowserTripleClickInput():
            _click(desktop, "click", it.target, "left", [])
            return desktop.select_all()
        case (
            beta.BetaBrowserHoverInput() | beta.BetaBrowserMouseMoveInput() | beta.BetaBrowserScrollToInput()
        ):
            if it.target.type == "ref":
                desktop.act("hover", it.target.ref.removeprefix(REF))
            else:
                desktop.mouse("mouse_move", _point(it.target))
        case beta.BetaBrowserLeftMouseDownInput():
            desktop.mouse("mouse_down", _point(it.target))
        case beta.BetaBrowserLeftMouseUpInput():
            desktop.mouse("mouse_up", _point(it.target))
        case beta.BetaBrowserLeftClickDragInput():
            desktop.drag(_point(it.from_), _point(it.target))
        case beta.BetaBrowserScrollInput():
            desktop.turn_wheel(_point(it.target), it.scroll_direction, it.scroll_amount or _NOTCHES)
        case beta.BetaBrowserFormInputInput():
            _set(desktop, it.target.ref, it.value)
        case beta.BetaBrowserTypeInput():
            desktop.type(it.text)
        case beta.BetaBrowserKeyInput():
            desktop.press(it.text.split() or [it.text], it.repeat)
        case beta.BetaBrowserWaitInput():
            desktop.wait()
        case _:
            raise NotImplementedError(f"{type(it).__name__} should be switched off.")
    return None


def _point(target: beta.BetaBrowserCoordinateTarget) -> tuple[int, int]:
    return target.x, target.y


def _click(
    desktop: Desktop, action: str, on: beta.BetaBrowserClickTarget, button: str, keys: list[str]
) -> None:
    """Defaults are left out, so that the stored action is spelt as any other agent's is."""
    if on.type == "ref":
        manner = [button, keys] if keys else [button] * (button != "left")
        desktop.act(action, on.ref.removeprefix(REF), *manner)
    else:
        desktop.mouse(f"mouse_{action}", _point(on), *[button] * (button != "left"), keys=keys)


def _set(desktop: Desktop, ref: str, value: str | float | bool) -> None:
    field = Page(desktop.seat.observation).element(ref)
    text = f"{value:.15g}" if isinstance(value, float) else str(value)
    if field.role in ("checkbox", "radio", "switch"):
        if text.lower() not in ("true", "false") or (field.role, text.lower()) == ("radio", "false"):
            raise ActionError("A checkbox takes true or false, and a radio button takes true.")
        if f"checked='{text.lower()}'" not in field.details:
            desktop.act("click", field.bid)
    elif field.role == "listbox" or (field.role == "combobox" and "hasPopup='menu'" in field.details):
        desktop.act("select_option", field.bid, text)
    else:
        desktop.act("fill", field.bid, text)


def _navigate(desktop: Desktop, url: str) -> BetaBrowserNavigateResult:
    """The toolset tells models that they may leave out the protocol, and that it is https."""
    address = re.sub(rf"(?i)^(?:https://)?(?={re.escape(HOST)})", "http://", url)
    desktop.act(*_HISTORY.get(url.lower(), ("goto", address)))
    tab = _active_tab(desktop)
    return BetaBrowserNavigateResult(url=tab["url"], title=tab["title"])


def _bring_forward(desktop: Desktop, tab: str) -> None:
    if tab not in desktop.tabs:
        raise ActionError(f"There is no tab {tab}. The tabs are {', '.join(desktop.tabs)}.")
    if tab != desktop.active_tab:
        desktop.act("tab_focus", desktop.tabs.index(tab))


def _tabs(desktop: Desktop) -> list[beta.BetaBrowserStateTabEntryParam]:
    seen = desktop.seat.observation
    return [
        {"tab_id": tab, "title": title, "url": url, "active": tab == desktop.active_tab}
        for tab, title, url in zip(
            desktop.tabs, seen["open_pages_titles"], seen["open_pages_urls"], strict=True
        )
    ]


def _active_tab(desktop: Desktop) -> beta.BetaBrowserStateTabEntryParam:
    return next(tab for tab in _tabs(desktop) if tab["active"])


def _reworded(error: str) -> str:
    for action, member in _MEMBER_FOR.items():
        error = error.replace(action, member)
    return re.sub(r'with bid "(\w*)"', rf"{REF}\1", error)
