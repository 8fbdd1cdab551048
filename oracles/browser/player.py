"""What the oracle in the browser has seen, and the notes that go with each action."""

from collections.abc import Iterator
from contextlib import contextmanager

from compbench.oracles.browser.axtree import Node
from compbench.oracles.player import Observation, Player, Step


class BrowserPlayer(Player):
    def __init__(self, observation: Observation, step: Step) -> None:
        super().__init__(observation, step)
        self.notes: list[str] = []
        self._slipping = False
        self._look()

    def note(self, note: str) -> None:
        self.notes.append(note)

    @contextmanager
    def slipping(self) -> Iterator[None]:
        self._slipping = True
        yield
        self._slipping = False

    @contextmanager
    def aside(self, why: str) -> Iterator[None]:
        """An action on the way to another, which keeps its reasons."""
        thoughts, slipping, self._slipping = self.thoughts[:], self._slipping, False
        self.think(why)
        yield
        self.thoughts, self._slipping = thoughts, slipping

    def act(self, action: str, *arguments: str | int) -> None:
        notes, self.notes = "\n".join(self.notes), []
        self._move(f"{action}({', '.join(map(repr, arguments))})", notes, self._slipping)
        self._look()

    def ask(self, question: str) -> None:
        self.think("Only the requester knows this.")
        self.act("send_msg_to_user", question)
        self._shown.append(reply := self.observation["chat_messages"][-1]["message"])
        self.note(reply)

    def finish(self, action: str, message: str, why: str) -> None:
        """No later step needs the last notes, so they are given as reasons."""
        self.thoughts, self.notes = [*self.notes, *self.thoughts, why], []
        self.act(action, message)

    def _look(self) -> None:
        self.screen = Node.of(self.observation["axtree_object"])
        self._shown.append(self.screen)
