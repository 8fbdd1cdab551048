"""The two ways of working a page: by an element's bid, and by mouse and keyboard."""

from dataclasses import dataclass

from compbench.oracles.browser.axtree import Node
from compbench.oracles.browser.player import BrowserPlayer
from compbench.oracles.player import Stuck

_MOST_SCROLLS = 4
_MARGIN = 40
_INSET = 8  # A row whose middle is nearer than this to its list's edge is cut off.


@dataclass(frozen=True)
class ByBid:
    player: BrowserPlayer

    def reveal(self, node: Node) -> None:
        """Bring a part of the page into the observation. The tree has the whole page."""

    def click(self, node: Node) -> None:
        self.player.act("click", node.bid)

    def fill(self, box: Node, text: str) -> None:
        self.player.act("fill", box.bid, text)

    def select(self, control: Node, option: str) -> None:
        self.player.act("select_option", control.bid, option)


@dataclass(frozen=True)
class ByCoordinates:
    """For traces in which a screenshot is all that there is to go by."""

    player: BrowserPlayer

    def reveal(self, node: Node) -> None:
        for _ in range(_MOST_SCROLLS):
            if not (scroll := self._scroll_to(node)):
                return
            before = self._box(node)
            with self.player.aside("Scroll it into view." if self.player.thoughts else "Scroll to read on."):
                self.player.act("scroll_at", *scroll)
            if self._box(node) == before:
                return
        raise Stuck(f"Scrolling does not bring {node.role} {node.name} into view.")

    def click(self, node: Node) -> None:
        self.reveal(node)
        self.player.act("mouse_click", *self._middle(node))

    def fill(self, box: Node, text: str) -> None:
        self.click(box)
        if box.value:
            self._key("ControlOrMeta+a", "Select what is there.")
        if text:
            self.player.think("Type it.")
            self.player.act("keyboard_insert_text", text)
        else:
            self._key("Delete", "Delete it.")

    def select(self, control: Node, option: str) -> None:
        self.click(control)
        options = self.player.screen.one("listbox", "Options")
        row = options.one("option", option)
        self.player.think(f'Choose "{option}" in the list.')
        (_, top, _, height), (x, y) = self._box(options), self._middle(row)
        if not top + _INSET < y < top + height - _INSET:
            with self.player.aside("Scroll the list to it."):
                middle = round(top + height / 2)
                self.player.act("scroll_at", x, middle, 0, y - middle)
        self.player.act("mouse_click", *self._middle(row))
        if self.player.screen.find(control).value != option:
            raise Stuck(f"A click does not choose {option} for {control.name}.")

    def _key(self, key: str, why: str) -> None:
        self.player.think(why)
        self.player.act("keyboard_press", key)

    def _box(self, node: Node) -> tuple[float, float, float, float]:
        return tuple(self.player.observation["extra_element_properties"][node.bid]["bbox"])

    def _middle(self, node: Node) -> tuple[int, int]:
        left, top, width, height = self._box(node)
        return round(left + width / 2), round(top + height / 2)

    def _scroll_to(self, node: Node) -> tuple[int, int, int, int] | None:
        """Where to turn the wheel, and by how much, if the node is not in plain view."""
        rows, columns, _ = self.player.observation["screenshot"].shape
        left, top, width, height = self._box(node)
        x, y = left + width / 2, top + height / 2
        ceiling = self._ceiling(node)
        if not 0 < x < columns and 0 < y < rows:
            return columns * 2 // 3, round(y), round(x - columns * 2 / 3), 0
        if top + min(height, rows - ceiling - _MARGIN) <= rows and top >= ceiling - 1:
            return None
        # To the top of the window, as the work goes on down the page.
        return round(min(max(x, 20), columns - 20)), rows // 2, 0, round(top - ceiling - _MARGIN)

    def _ceiling(self, node: Node) -> float:
        """The lower edge of the masthead or the menu bar, under which the node could scroll out of sight."""
        edge, screen = 0.0, self.player.screen
        if screen.maybe("dialog"):  # it lies over both
            return edge
        for bar in (screen.one("banner"), screen.one("navigation", "Applications")):
            _, top, width, height = self._box(bar)
            if height > width or any(each.bid == node.bid for each in bar.all(node.role)):
                break
            edge = top + height
        return edge
