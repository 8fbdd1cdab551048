"""What a browser's tool says, under the headings that Playwright MCP has."""

import re

from compbench.serve.schemas import View
from compbench.serve.toolbox.snapshot import as_yaml, parse

_TOOLS = {
    "fill": "browser_type",
    "keyboard_type": "browser_type",
    "keyboard_press": "browser_press_key",
    "click": "browser_click",
    "select_option": "browser_select_option",
    "goto": "browser_navigate",
    "new_tab": "browser_tabs",
    "tab_close()": "browser_tabs",
}
# "fill" and "click" are ordinary words too.
_ACTION = re.compile(r"(?<=Use )(?:fill|click)\b|\bgoto\b|\b[a-z]+_[a-z]+\b(?:\(\))?")


def in_the_tools_words(error: str) -> str:
    """The environment speaks of bids and actions, which this agent has never heard of."""
    return _ACTION.sub(lambda it: _TOOLS.get(it[0], it[0]), error.replace('with bid "', 'with ref "e'))


def in_sections(
    view: View, error: str | None = None, result: str | None = None, snapshot: bool = False
) -> str:
    tabs = view.tabs or ()
    sections = {
        "Error": error,
        "Result": result,
        "Open tabs": snapshot and len(tabs) > 1 and listed_tabs(view),
        "Page": "".join(f"- Page URL: {tab.url}\n- Page Title: {tab.title}" for tab in tabs if tab.active),
        "Snapshot": snapshot and view.tree and as_yaml([parse(view.tree)]),
        "Steps left": str(view.steps_left),
    }
    return "\n".join(f"### {heading}\n{text}" for heading, text in sections.items() if text)


def listed_tabs(view: View) -> str:
    tabs = enumerate(view.tabs or ())
    return "\n".join(f"- {index}: {'(current) ' * tab.active}[{tab.title}]({tab.url})" for index, tab in tabs)
