"""What the oracle has seen, and what it says with each action."""

from collections.abc import Iterator
from contextlib import contextmanager

from compbench.oracles.browser.axtree import Node
from compbench.oracles.memory import Memory, Observation, Step, Stuck
from compbench.task.move import Move


class Player:
    """Thoughts and notes gather until the next action, which carries them."""

    def __init__(self, observation: Observation, step: Step) -> None:
        self._step, self._slipping = step, False
        self.memory = Memory(observation["goal"])
        self._thoughts: list[str] = []
        self._notes: list[str] = []
        self._look(observation)

    @property
    def has_notes(self) -> bool:
        return bool(self._notes)

    @property
    def has_thoughts(self) -> bool:
        return bool(self._thoughts)

    def think(self, thought: str) -> None:
        self._thoughts.append(thought)

    def note(self, note: str) -> None:
        self._notes.append(note)

    @contextmanager
    def slipping(self) -> Iterator[None]:
        self._slipping = True
        yield
        self._slipping = False

    @contextmanager
    def aside(self, why: str) -> Iterator[None]:
        """An action on the way to another, which keeps its reasons."""
        thoughts, slipping, self._slipping = self._thoughts[:], self._slipping, False
        self.think(why)
        yield
        self._thoughts, self._slipping = thoughts, slipping

    def act(self, action: str, *arguments: str | int) -> None:
        call = f"{action}({', '.join(map(repr, arguments))})"
        move = Move(call, " ".join(self._thoughts), "\n".join(self._notes), self._slipping)
        self._thoughts, self._notes = [], []
        observation = self._step(move)
        if observation["last_action_error"]:
            raise Stuck(f"{call} failed: {observation['last_action_error']}")
        self._look(observation)

    def ask(self, question: str) -> None:
        self.think("Only the requester knows this.")
        self.act("send_msg_to_user", question)
        self.memory.add(reply := self.observation["chat_messages"][-1]["message"])
        self.note(reply)

    def finish(self, action: str, message: str, why: str) -> None:
        """No later step needs the last notes, so they are given as reasons."""
        self._thoughts, self._notes = [*self._notes, *self._thoughts, why], []
        self.act(action, message)

    def _look(self, observation: Observation) -> None:
        self.observation = observation
        self.screen = Node.of(observation["axtree_object"])
        self.memory.add(self.screen.text)
