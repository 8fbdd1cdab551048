"""The two ways of working a page: by an element's bid, and by mouse and keyboard."""

from dataclasses import dataclass
from typing import Protocol

from compbench.oracles.browser.axtree import Node
from compbench.oracles.browser.player import Player


class InputMethod(Protocol):
    def reveal(self, node: Node) -> None:
        """Bring a part of the page into the observation."""

    def click(self, node: Node) -> None: ...

    def fill(self, box: Node, text: str) -> None: ...

    def select(self, control: Node, option: str) -> None: ...


@dataclass(frozen=True)
class ByBid:
    player: Player

    def reveal(self, node: Node) -> None:
        """The tree has the whole page."""

    def click(self, node: Node) -> None:
        self.player.act("click", node.bid)

    def fill(self, box: Node, text: str) -> None:
        self.player.act("fill", box.bid, text)

    def select(self, control: Node, option: str) -> None:
        self.player.act("select_option", control.bid, option)
