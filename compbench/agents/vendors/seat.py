"""The episode, as a model's calls reach it. Acting is a step, and looking is free up to a point."""

from compbench.agents.memory import lasting
from compbench.agents.prompt import NO_ACTION
from compbench.agents.screen import Screen
from compbench.agents.steps import Act, Observation, reply_in
from compbench.agents.usage import Usage
from compbench.agents.vendors.turns import Turn
from compbench.env.actions import ActionError
from compbench.task.move import Move

FREE_CALLS = 10
"""After each action. With no such limit, a model that only looks would never reach the step limit."""
_MAX_REASON = 300


class Seat:
    """What the model thinks and spends between two steps is stored with the second."""

    def __init__(self, observation: Observation, step: Act, screen: Screen) -> None:
        self.observation, self._step, self.screen = observation, step, screen
        self.steps = 0
        self._free = FREE_CALLS
        self._usage: Usage | None = None
        self._thoughts: list[str] = []
        self._notes: list[str] = []

    def hear(self, turn: Turn) -> None:
        self._usage = self._usage + turn.reply.usage if self._usage else turn.reply.usage
        self._thoughts += filter(None, (turn.thought, turn.reply.text if turn.calls else ""))
        self._notes += turn.warnings

    def keep(self, notes: str) -> None:
        self._notes.append(lasting(notes))

    def take(self, action: str) -> None:
        move = Move(action, "\n".join(self._thoughts), " ".join(self._notes))
        usage, self._usage, self._thoughts, self._notes = self._usage, None, [], []
        self.observation = self._step(self.screen.to_pixels(move), usage)
        self.steps += 1
        if not action.startswith(NO_ACTION):
            self._free = FREE_CALLS

    def act(self, name: str, *arguments: object) -> str:
        """One of the browser's actions. It returns the requester's reply, if it draws one."""
        heard = len(self.observation["chat_messages"])
        self.take(f"{name}({', '.join(map(repr, arguments))})")
        if error := self.observation["last_action_error"]:
            raise ActionError(self.screen.error(error))
        return reply_in(self.observation, after=heard)

    def waste(self, reason: str) -> None:
        """The reason stays on one line, as a second could be read as an action."""
        self.take(NO_ACTION + " ".join(reason.split())[:_MAX_REASON])

    def look(self) -> bool:
        """Counts a call that took no action, and says whether it was free."""
        self._free -= 1
        if self._free < 0:
            self.waste(f"More than {FREE_CALLS} calls in a row took no action.")
        return self._free >= 0
