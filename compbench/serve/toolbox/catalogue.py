"""Which tools an episode has."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from compbench.env.tools.calls import described, tools_of
from compbench.env.tools.tool import Effect, Tool
from compbench.runs.format import Settings
from compbench.serve.toolbox import by_ref, devices, looking, messages, pages
from compbench.serve.toolbox.browser_tool import BrowserTool
from compbench.task.registry import get_task


@dataclass(frozen=True)
class Declaration:
    name: str
    description: str
    schema: dict[str, Any]
    """The JSON schema of its arguments. It has no references, and every parameter has a description."""
    effect: Effect


def tools_for(settings: Settings, task_id: str) -> list[Declaration]:
    """It starts no episode."""
    kinds: Mapping[str, type[Tool] | type[BrowserTool]] = (
        tools_of(get_task(task_id).domains) if settings.mode == "tools" else browser_tools(settings)
    )
    return [Declaration(name, *described(kind), kind.effect) for name, kind in kinds.items()]


def browser_tools(settings: Settings) -> dict[str, type[BrowserTool]]:
    """Those that an agent can use with what it is shown."""
    page = settings.browser == "server"
    tree, picture = page and settings.observe != "screenshot", page and settings.observe != "text"
    offers: list[tuple[bool, str, type[BrowserTool]]] = [
        (tree, "browser_snapshot", looking.Snapshot),
        (tree, "browser_find", looking.Find),
        (picture, "browser_take_screenshot", looking.TakeScreenshot),
        (tree, "browser_click", by_ref.Click),
        (page, "browser_type", by_ref.Type if tree else devices.TypeAtFocus),
        (tree, "browser_fill_form", by_ref.FillForm),
        (tree, "browser_select_option", by_ref.SelectOption),
        (page, "browser_press_key", devices.PressKey),
        (tree, "browser_hover", by_ref.Hover),
        (tree, "browser_drag", by_ref.Drag),
        (picture, "browser_mouse_click_xy", devices.MouseClick),
        (picture, "browser_mouse_move_xy", devices.MouseMove),
        (picture, "browser_mouse_drag_xy", devices.MouseDrag),
        (picture, "browser_mouse_down", devices.MouseDown),
        (picture, "browser_mouse_up", devices.MouseUp),
        (picture, "browser_mouse_wheel", devices.MouseWheel),
        (page, "browser_navigate", pages.Navigate),
        (page, "browser_navigate_back", pages.NavigateBack),
        (page, "browser_tabs", pages.Tabs),
        (page, "browser_wait_for", pages.WaitForText if tree else pages.Wait),
        (True, "send_msg_to_user", messages.SendMessage),
        (True, "report_infeasible", messages.ReportInfeasible),
    ]
    return {name: tool for offered, name, tool in offers if offered}
