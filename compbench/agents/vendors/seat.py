"""The episode, as a model's calls reach it. Acting is a step, and looking is free up to a point."""

from compbench.agents.between_steps import TOO_MANY_LOOKS, SinceLastStep, lost_step
from compbench.agents.memory import lasting
from compbench.agents.screen import Screen
from compbench.agents.steps import Act, Observation, reply_in
from compbench.agents.usage import Usage
from compbench.agents.vendors.turns import Turn
from compbench.env.actions import ActionError
from compbench.task.move import Move


class Seat:
    """What the model thinks and spends between two steps is stored with the second."""

    def __init__(self, observation: Observation, step: Act, screen: Screen) -> None:
        self.observation, self._step, self.screen = observation, step, screen
        self.steps = 0
        self._since, self._notes = SinceLastStep(), list[str]()

    @property
    def unstored(self) -> Usage | None:
        """What the model has spent that no step has yet."""
        return self._since.usage

    def hear(self, turn: Turn) -> None:
        self._since.hear(turn.reply.usage, turn.thought, turn.reply.text if turn.calls else "")
        self._notes += turn.warnings

    def keep(self, notes: str) -> None:
        self._notes.append(lasting(notes))

    def take(self, action: str) -> None:
        move, usage = Move(action, self._since.reasoning, " ".join(self._notes)), self._since.usage
        self._since, self._notes = SinceLastStep(), []
        self.observation = self._step(self.screen.to_pixels(move), usage)
        self.steps += 1

    def act(self, name: str, *arguments: object) -> str:
        """One of the browser's actions. It returns the requester's reply, if it draws one."""
        heard = len(self.observation["chat_messages"])
        self.take(f"{name}({', '.join(map(repr, arguments))})")
        if error := self.observation["last_action_error"]:
            raise ActionError(self.screen.error(error))
        return reply_in(self.observation, after=heard)

    def waste(self, reason: str) -> None:
        self.take(lost_step(reason))

    def look(self) -> bool:
        """Counts a call that took no action, and says whether it was free."""
        if not (is_free := self._since.look()):
            self.waste(TOO_MANY_LOOKS)
        return is_free
