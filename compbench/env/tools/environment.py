"""The gymnasium environment of tool mode. An action is one call, and its result is JSON text."""

import json
from typing import Any

import gymnasium as gym
from browsergym.core.spaces import AnyDict, Unicode

from compbench.env.actions import ActionError
from compbench.env.base import BaseEnvironment, Observation
from compbench.env.episode import Episode, Terms
from compbench.env.requester import Requester, by_cues
from compbench.env.tools.calls import declarations, parse
from compbench.env.tools.tool import Result
from compbench.errors import UsageError
from compbench.grading.ending import CLOSING, CLOSING_WITH_TOOLS
from compbench.task.task import ON_SCREEN
from compbench.world import mail
from compbench.world.query import BadQuery
from compbench.world.values import BadValue
from compbench.world.world import NotFound, Refused, TimedOut

MAX_ERROR = 2000


class ToolEpisode(Episode):
    how_to_end = "When you have finished, call finish."
    mode = "tools"

    def _worded(self) -> str:
        """There is no screen for a ticket to be open on."""
        goal, ticket = self.instance.goal.replace(CLOSING, CLOSING_WITH_TOOLS), self.instance.ticket
        table = self.instance.world.tables["ticket"].plural
        return goal.replace(ON_SCREEN, f"Please handle the ticket {ticket}, in the table {table}.")


class CallSpace(Unicode):
    def sample(self, mask: Any = None, probability: Any = None) -> str:
        return "describe({})"


class ToolEnvironment(BaseEnvironment[ToolEpisode]):
    def __init__(
        self,
        task_id: str,
        *,
        max_steps: int | None = None,
        give_protocol: bool = False,
        dialogue: bool = False,
        requester: Requester = by_cues,
        **others: object,
    ) -> None:
        if others:
            raise UsageError(f"Tool mode has no browser, and takes no {next(iter(others))}.")
        super().__init__(task_id, max_steps, Terms(give_protocol, dialogue, requester))
        self._task.require("tools", dialogue)
        self.tools = declarations(self._task.domains)
        self._tools_text = json.dumps(self.tools)
        text, dicts = Unicode(), gym.spaces.Sequence(AnyDict())
        self.action_space = CallSpace()  # type: ignore[no-untyped-call]
        self.observation_space = gym.spaces.Dict(
            dict.fromkeys(("goal", "result", "last_action", "last_action_error"), text),
            chat_messages=dicts,
            goal_object=dicts,
            tools=dicts,
            elapsed_time=gym.spaces.Box(0, float("inf"), dtype=float),
        )

    def _stage(self, seed: int) -> ToolEpisode:
        return ToolEpisode(self._task, seed, self._terms)

    def _open(self, episode: ToolEpisode) -> None:
        self._result = ""

    def _perform(self, action: str, episode: ToolEpisode) -> None:
        try:
            self._tell(parse(action, self._task.domains).run(episode), episode)
        except (ActionError, BadQuery, BadValue, NotFound, Refused, TimedOut) as error:
            # A complaint quotes what was sent and ends with the remedy, so a long one loses its middle.
            text, half = str(error), MAX_ERROR // 2
            complaint = text if len(text) <= MAX_ERROR else f"{text[: half - 1]}…{text[-half:]}"
            self._tell(
                {"error": complaint} | ({"status": 504} if isinstance(error, TimedOut) else {}), episode
            )
            raise ActionError(complaint) from None

    def _tell(self, result: Result, episode: ToolEpisode) -> None:
        world = episode.session.world
        unread = {"unread mail": mail.unread_count(world)} if mail.has_mail(world) else {}
        self._result = json.dumps(result | unread, ensure_ascii=False)

    def _observe_application(self) -> Observation:
        """The tools are a copy, since some clients of models alter the declarations that they are given."""
        return {"result": self._result, "tools": tuple(json.loads(self._tools_text))}
