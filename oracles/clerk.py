"""The oracle's eyes and hands. It knows how the company's application is laid out, and none of its data."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from compbench.work.desk import Blocked
from compbench.world.company import Company

from .screen import Node, Stuck

Observation = Mapping[str, Any]
Step = Callable[[str], Observation]

CONTROLS = ("textbox", "searchbox", "combobox", "checkbox", "radiogroup")

# What Markdown and layout add or take away, without changing what a text says.
_LAYOUT = re.compile(r"^ *(?:-|\d+\.) |[\s*_#|•]", re.MULTILINE)


class Clerk:
    def __init__(self, company: Company, observation: Observation, step: Step) -> None:
        self.company = company
        self._step = step
        self._seen = [_LAYOUT.sub("", observation["goal"])]
        self._look(observation)

    @property
    def main(self) -> Node:
        """The page without the header and the menu."""
        return self.screen.one("main")

    @property
    def heading(self) -> str:
        return self.main.one("heading").name

    def has_seen(self, text: str) -> bool:
        wanted = _LAYOUT.sub("", text)
        return any(wanted in page for page in self._seen)

    def act(self, action: str, *arguments: str) -> None:
        call = f"{action}({', '.join(map(repr, arguments))})"
        observation = self._step(call)
        if observation["last_action_error"]:
            raise Stuck(f"{call} failed: {observation['last_action_error']}")
        self._look(observation)

    def click(self, node: Node) -> None:
        self.act("click", node.bid)

    def press(self, button: str) -> None:
        """Click the page's button of that name, and stop if the application complains."""
        self.click((self.screen.maybe("dialog") or self.main).one("button", button))
        if alert := self.screen.maybe("alert"):
            raise Stuck(f"The application says: {alert.text}")

    def enter(self, label: str, text: str) -> None:
        """Give a control a value, in whatever way its kind needs. One that has the value is left alone."""
        within = self.screen.maybe("dialog") or self.main
        control = within.one(CONTROLS, label)
        if control.role == "checkbox":
            if control.has("checked") != (text == "Yes"):
                self.click(control)
        elif control.role == "radiogroup":
            if not control.one("radio", text).has("checked"):
                self.click(control.one("radio", text))
        elif control.maybe("MenuListPopup"):
            if control.value != (text or "(none)"):
                self.act("select_option", control.bid, text or "(none)")
        elif control.value != text:
            self.act("fill", control.bid, text)
            if text and control.role == "combobox":
                self._pick_suggestion(text)

    def _pick_suggestion(self, name: str) -> None:
        for option in self.screen.one("listbox", "Suggestions").all("option"):
            if option.name.partition(" — ")[0] == name:
                return self.click(option)
        raise Blocked(f"{name}: there is no such record.")

    def _look(self, observation: Observation) -> None:
        self.screen = Node.of(observation["axtree_object"])
        self._seen.append(_LAYOUT.sub("", self.screen.text))
