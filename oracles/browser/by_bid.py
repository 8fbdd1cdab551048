"""The two ways of working a page: by an element's bid, and by mouse and keyboard."""

from dataclasses import dataclass
from typing import Protocol

from compbench.oracles.browser.axtree import Node
from compbench.oracles.browser.player import Mind


class Hands(Protocol):
    def reveal(self, node: Node) -> None:
        """Bring a part of the page into the observation."""

    def click(self, node: Node) -> None: ...

    def fill(self, box: Node, text: str) -> None: ...

    def select(self, control: Node, option: str) -> None: ...


@dataclass(frozen=True)
class ByBid:
    mind: Mind

    def reveal(self, node: Node) -> None:
        """The tree has the whole page."""

    def click(self, node: Node) -> None:
        self.mind.act("click", node.bid)

    def fill(self, box: Node, text: str) -> None:
        self.mind.act("fill", box.bid, text)

    def select(self, control: Node, option: str) -> None:
        self.mind.act("select_option", control.bid, option)
