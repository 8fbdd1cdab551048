"""What is the same in the browser and with tools: seeds, the step limit, the reward and the chat."""

import time
from abc import ABC, abstractmethod
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, Generic, TypeVar

import gymnasium as gym
import numpy as np

from compbench.env.actions import ActionError
from compbench.env.episode import Episode, Terms
from compbench.errors import UsageError
from compbench.task.registry import get_task
from compbench.task.splits import TRAIN_SEEDS

Observation = dict[str, Any]
E = TypeVar("E", bound=Episode)


class BaseEnvironment(gym.Env[Observation, str], Generic[E], ABC):
    metadata = {"render_modes": []}  # noqa: RUF012

    def __init__(self, task_id: str, max_steps: int | None, terms: Terms) -> None:
        if max_steps is not None and max_steps < 1:
            raise UsageError(f"max_steps is at least 1, not {max_steps}.")
        self._task, self._terms = get_task(task_id), replace(terms, step_limit=self._limit)
        self._asked_for = max_steps
        self.cut_off: int | None = None
        """The steps after which a wrapper ends the episode."""
        self.episode: E | None = None

    @property
    def max_steps(self) -> int:
        """A shift's is known only after `reset`."""
        return (self.episode and self.episode.step_limit) or self._limit(self._task.most_steps)

    @max_steps.setter
    def max_steps(self, steps: int) -> None:
        """It holds from the next `reset`."""
        self._asked_for = steps

    def _limit(self, usual: int) -> int:
        limit = self._asked_for or usual
        return min(limit, self.cut_off or limit)

    @abstractmethod
    def _stage(self, seed: int) -> E: ...

    @abstractmethod
    def _open(self, episode: E) -> None: ...

    @abstractmethod
    def _perform(self, action: str, episode: E) -> None:
        """An `ActionError` is the agent's mistake."""

    @abstractmethod
    def _observe_application(self) -> Observation: ...

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        self.close()
        if (drawn := self._task.only_seed) is None:
            drawn = int(self.np_random.integers(TRAIN_SEEDS.start, TRAIN_SEEDS.stop))
        episode = self._stage(drawn if seed is None else seed)
        gym.Env.reset(self, seed=None if seed is None else episode.instance.seed)
        with ExitStack() as unless_it_opens:
            unless_it_opens.callback(episode.close)
            self._open(episode)
            unless_it_opens.pop_all()
        self.episode = episode
        self.start_time, self._steps = time.time(), 0
        self.last_action = self.last_action_error = ""
        return self._observation(episode), {"task_info": {}}

    def step(self, action: str) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episode = self.episode
        if not episode or episode.grading:
            raise gym.error.ResetNeeded("No episode is in progress. Call reset().")
        episode.raise_fault()  # a page may have asked for something between steps
        info: dict[str, Any] = {"action_exec_start": time.time(), "action_exec_timeout": 0}
        self.last_action, self.last_action_error = str(action), ""
        self.count_step()
        try:
            self._perform(action, episode)
        except ActionError as error:
            self.last_action_error = str(error)
        episode.raise_fault()
        info["action_exec_stop"] = time.time()
        terminated = episode.grading is not None
        truncated = not terminated and self._steps >= self.max_steps
        observation = self._observation(episode)
        reward = float((terminated or truncated) and episode.end(None).verdict.success)
        return observation, reward, terminated, truncated, info | {"task_info": episode.task_info()}

    def count_step(self) -> None:
        """Called before a step takes effect, also for one that an agent takes in its own browser."""
        if self.episode and self.episode.day:
            self.episode.day.step = self._steps
        self._steps += 1

    def close(self) -> None:
        if self.episode:
            self.episode.close()
        self.episode = None

    def _observation(self, episode: E) -> Observation:
        return {
            "chat_messages": tuple(dict(message) for message in episode.chat.messages),
            "goal": episode.goal,
            "goal_object": ({"type": "text", "text": episode.goal},),
            **self._observe_application(),
            "last_action": self.last_action,
            "last_action_error": self.last_action_error,
            "elapsed_time": np.asarray([time.time() - self.start_time]),
        }
