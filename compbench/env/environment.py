"""compbench's gymnasium environment."""

import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from inspect import signature
from typing import Any, get_args

import gymnasium as gym
import numpy as np
from browsergym.core.env import BrowserEnv
from browsergym.core.spaces import Unicode

from compbench.app.gateway import COOKIE
from compbench.env.actions import Action, ActionError, parse
from compbench.env.browser import Observe, Window
from compbench.env.episode import Episode
from compbench.env.stock import task_class
from compbench.errors import UsageError
from compbench.work.registry import get_task
from compbench.work.splits import TRAIN_SEEDS
from compbench.work.task import STEP_LIMITS

Observation = dict[str, Any]

_LEFT_OUT: Mapping[Observe, tuple[str, ...]] = {
    "full": (),
    "text": ("screenshot", "dom_object", "extra_element_properties"),
    "screenshot": ("axtree_object", "focused_element_bid", "dom_object", "extra_element_properties"),
}


def _changes_nothing(argument: str, value: object) -> bool:
    stock = signature(BrowserEnv.__init__).parameters.get(argument)
    return stock is not None and (value or None) == (stock.default or None)


class ActionSpace(Unicode):
    """Any string. BrowserGym's own space cannot be sampled, which gymnasium's tools need."""

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        return f"scroll(0, {self.np_random.integers(-300, 300)})"


class Environment(BrowserEnv):
    """A `BrowserEnv` that parses actions instead of executing them, and drives the browser directly.

    Harnesses pass BrowserGym's own arguments. `action_mapping`, `slow_mo` and `pre_observation_delay` are
    accepted and have no effect: nothing is executed, and pages say when they are ready. The others are
    refused unless they change nothing.
    """

    metadata = {"render_modes": []}  # noqa: RUF012

    def __init__(
        self,
        task_id: str,
        *,
        observe: Observe = "full",
        max_steps: int | None = None,
        give_protocol: bool = False,
        headless: bool = True,
        viewport: Mapping[str, int] | None = None,
        action_mapping: Callable[[str], str] | None = None,
        slow_mo: int | None = None,
        pre_observation_delay: float | None = None,
        **as_they_are: object,
    ) -> None:
        if observe not in get_args(Observe):
            raise UsageError(f"observe is 'full', 'text' or 'screenshot', not {observe!r}.")
        if max_steps is not None and max_steps < 1:
            raise UsageError(f"max_steps is at least 1, not {max_steps}.")
        if refused := [name for name, value in as_they_are.items() if not _changes_nothing(name, value)]:
            raise UsageError(
                f"compbench's environment has no {refused[0]}. Use task_class in a stock BrowserEnv."
            )
        super().__init__(task_class(task_id), headless=headless)
        self._task, self._observe, self._give_protocol = get_task(task_id), observe, give_protocol
        self._size = (viewport["width"], viewport["height"]) if viewport else (1280, 720)
        self.max_steps = max_steps or STEP_LIMITS[self._task.level]
        self.action_space = ActionSpace()  # type: ignore[no-untyped-call]
        assert isinstance(self.observation_space, gym.spaces.Dict)
        self.observation_space = gym.spaces.Dict(
            {key: space for key, space in self.observation_space.items() if key not in _LEFT_OUT[observe]}
        )
        self.episode: Episode | None = None
        self._window: Window | None = None

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        self.close()
        drawn = self.np_random.integers(TRAIN_SEEDS.start, TRAIN_SEEDS.stop)
        episode = Episode(self._task, int(drawn) if seed is None else seed, self._give_protocol)
        gym.Env.reset(self, seed=None if seed is None else episode.instance.seed)
        with ExitStack() as unless_it_opens:
            unless_it_opens.callback(episode.close)
            self._open_window(episode)
            unless_it_opens.pop_all()
        self.episode = episode
        self.chat = episode.chat  # type: ignore[assignment]
        self.start_time, self._steps = time.time(), 0
        self.last_action = self.last_action_error = ""
        return self._observation(episode), {"task_info": {}}

    def step(self, action: str) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episode = self.episode
        if not episode or episode.grading:
            raise gym.error.ResetNeeded("No episode is in progress. Call reset().")
        info: dict[str, Any] = {"action_exec_start": time.time(), "action_exec_timeout": 0}
        self.last_action, self.last_action_error = str(action), ""
        try:
            self._perform(parse(action), episode)
        except ActionError as error:
            self.last_action_error = str(error)
        info["action_exec_stop"] = time.time()
        self._steps += 1
        terminated = episode.grading is not None
        truncated = not terminated and self._steps >= self.max_steps
        observation = self._observation(episode)
        reward = float((terminated or truncated) and episode.end(None).verdict.success)
        return observation, reward, terminated, truncated, info | {"task_info": episode.task_info()}

    def close(self) -> None:
        if self._window:
            self._window.close()
        if self.episode:
            self.episode.close()
        self.episode = self._window = None

    def _perform(self, action: Action, episode: Episode) -> None:
        match action.name:
            case "send_msg_to_user":
                episode.hear("assistant", action.arguments["text"])
            case "report_infeasible":
                episode.hear("infeasible", action.arguments["reason"])
            case _:
                self._act(action)

    def _open_window(self, episode: Episode) -> None:
        self._window = Window(
            episode.server.port,
            episode.instance.start,
            cookies={COOKIE: episode.key},
            viewport=self._size,
            headless=self.headless,
        )

    def _act(self, action: Action) -> None:
        assert self._window
        self._window.act(action)

    def _page(self) -> Observation:
        assert self._window
        return self._window.observe(self._observe)

    def _observation(self, episode: Episode) -> Observation:
        return {
            "chat_messages": tuple(dict(message) for message in self.chat.messages),
            "goal": episode.goal,
            "goal_object": ({"type": "text", "text": episode.goal},),
            **self._page(),
            "last_action": self.last_action,
            "last_action_error": self.last_action_error,
            "elapsed_time": np.asarray([time.time() - self.start_time]),
        }
