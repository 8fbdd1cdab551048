"""The oracle at its screen. It knows how the company's application is laid out, and none of its data."""

from collections.abc import Iterable

from compbench.oracles.browser.axtree import Node
from compbench.oracles.browser.input_methods import ByBid, ByCoordinates
from compbench.oracles.player import Stuck
from compbench.task.desk import Blocked
from compbench.world.company import Company
from compbench.world.dice import Dice

CONTROLS = ("textbox", "searchbox", "combobox", "checkbox", "radiogroup")


class Driver:
    """It makes `mistakes` at that rate on purpose, so that traces show how to notice one and put it right."""

    def __init__(self, company: Company, by: ByBid | ByCoordinates, mistakes: float, dice: Dice) -> None:
        self.company, self.player, self._input = company, by.player, by
        self._mistakes, self._dice = mistakes, dice

    @property
    def screen(self) -> Node:
        return self.player.screen

    @property
    def main(self) -> Node:
        """The page without the header and the menu."""
        return self.screen.one("main")

    @property
    def foreground(self) -> Node:
        return self.screen.maybe("dialog") or self.main

    @property
    def heading(self) -> str:
        return self.main.one("heading").name

    def read(self, node: Node, note: str) -> None:
        """Look at a part of the page, and note what it says."""
        self._input.reveal(node)
        self.player.note(note)

    def read_all(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            self.read(node, node.text)

    def click(self, node: Node, why: str) -> None:
        self.player.think(why)
        self._input.click(node)

    def misclick(self, rivals: list[Node], why: str) -> bool:
        """Now and then follow one of the links beside the right one, and see that it was wrong."""
        if not (rivals and self._errs_now()):
            return False
        rival = self._dice.choice(rivals)
        with self.player.slipping():
            self.click(rival, why)
        self.player.think(f'I opened "{rival.name}" by mistake.')
        return True

    def press(self, button: str) -> None:
        """Click the page's button of that name, and stop if the application complains."""
        self.click(self.foreground.one("button", button), f'Press "{button}".')
        if alert := self.screen.maybe("alert"):
            raise Stuck(f"The application says: {alert.text}")

    def enter(self, label: str, text: str) -> None:
        """Give a control a value, in whatever way its kind needs. One that has the value is left alone."""
        control = self.foreground.one(CONTROLS, label)
        is_list = bool(control.maybe("MenuListPopup"))
        if is_list and not text:
            text = "(none)"
        why = f'"{label}" should be {_quoted(text)}.'
        if value_of(control) == text:
            self.player.think(f'"{label}" is {_quoted(text)} already.')
        elif control.role == "checkbox":
            self.click(control, why)
        elif control.role == "radiogroup":
            self.click(control.one("radio", text), why)
        elif is_list:
            self.player.think(why)
            self._input.select(control, text)
        else:
            self.write(control, text, why)
            if text and control.role == "combobox":
                self._pick_suggestion(text)

    def write(self, box: Node, text: str, why: str) -> None:
        if (typo := _mistyped(text)) != text and self._errs_now():
            self.player.think(why)
            with self.player.slipping():
                self._input.fill(box, typo)
            box = self.screen.find(box)
            self.player.think(f'I mistyped: the box shows "{box.value}".')
        self.player.think(why)
        self._input.fill(box, text)

    def _errs_now(self) -> bool:
        # A step that takes notes is worth learning from, so it is never a slip.
        return not self.player.notes and self._dice.chance(self._mistakes)

    def _pick_suggestion(self, name: str) -> None:
        for option in self.screen.one("listbox", "Suggestions").all("option"):
            if option.name.partition(" — ")[0] == name:
                return self.click(option, f'Pick "{name}" from the suggestions.')
        raise Blocked(f"{name}: there is no such record.")


def value_of(control: Node) -> str:
    if control.role == "checkbox":
        return "Yes" if control.has("checked") else "No"
    if control.role == "radiogroup":
        return next((radio.name for radio in control.all("radio") if radio.has("checked")), "")
    return control.value


def _mistyped(text: str) -> str:
    """With its middle two characters swapped."""
    middle = len(text) // 2
    return text[: middle - 1] + text[middle] + text[middle - 1] + text[middle + 1 :] if middle else text


def _quoted(text: str) -> str:
    return f'"{text}"' if text else "empty"
