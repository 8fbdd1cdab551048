"""The gymnasium environment of the browser."""

from collections.abc import Callable, Mapping, Sequence
from inspect import signature
from typing import Any, get_args

import gymnasium as gym
from browsergym.core.env import BrowserEnv
from browsergym.core.spaces import Unicode

from compbench.app.gateway import COOKIE
from compbench.env.actions import Action, ActionError, parse
from compbench.env.base import BaseEnvironment, Observation
from compbench.env.browser import VIEWPORT, Observe
from compbench.env.browser.window import Window
from compbench.env.episode import ServedEpisode, Terms
from compbench.env.requester import Requester, by_cues
from compbench.env.stock_browsergym import task_class
from compbench.errors import UsageError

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


class Environment(BaseEnvironment[ServedEpisode], BrowserEnv):
    """A `BrowserEnv` that parses actions instead of executing them, and drives the browser directly.

    Harnesses pass BrowserGym's own arguments. `action_mapping`, `slow_mo` and `pre_observation_delay` are
    accepted and have no effect: nothing is executed, and pages say when they are ready. The others are
    refused unless they change nothing.
    """

    def __init__(
        self,
        task_id: str,
        *,
        observe: Observe = "full",
        max_steps: int | None = None,
        give_protocol: bool = False,
        dialogue: bool = False,
        requester: Requester = by_cues,
        headless: bool = True,
        viewport: Mapping[str, int] | None = None,
        action_mapping: Callable[[str], str] | None = None,
        slow_mo: int | None = None,
        pre_observation_delay: float | None = None,
        **as_they_are: object,
    ) -> None:
        if observe not in get_args(Observe):
            raise UsageError(f"observe is 'full', 'text' or 'screenshot', not {observe!r}.")
        if refused := [name for name, value in as_they_are.items() if not _changes_nothing(name, value)]:
            remedy = "Use task_class in a stock BrowserEnv."
            raise UsageError(f"compbench's environment has no {refused[0]}. {remedy}")
        BrowserEnv.__init__(self, task_class(task_id), headless=headless)
        super().__init__(task_id, max_steps, Terms(give_protocol, dialogue, requester))
        self._task.require("browser", dialogue)
        self._observe = observe
        self._size = (viewport["width"], viewport["height"]) if viewport else VIEWPORT
        self.action_space = ActionSpace()  # type: ignore[no-untyped-call]
        assert isinstance(self.observation_space, gym.spaces.Dict)
        spaces = {key: it for key, it in self.observation_space.items() if key not in _LEFT_OUT[observe]}
        self.observation_space = gym.spaces.Dict(spaces)
        self._window: Window | None = None

    def close(self) -> None:
        if self._window:
            self._window.close()
        self._window = None
        super().close()

    def bid_at(self, element: Sequence[str]) -> str | None:
        """The bid of the element at an XPath, which follows those of its frames."""
        assert self._window
        return self._window.bid_at(element)

    def _stage(self, seed: int) -> ServedEpisode:
        episode = ServedEpisode(self._task, seed, self._terms)
        self.chat = episode.chat  # type: ignore[assignment]
        return episode

    def _open(self, episode: ServedEpisode) -> None:
        port, start, cookies = episode.server.port, episode.instance.start, {COOKIE: episode.key}
        self._window = Window(port, start, cookies=cookies, viewport=self._size, headless=self.headless)

    def _perform(self, action: str, episode: ServedEpisode) -> None:
        match parse(action):
            case Action("send_msg_to_user", arguments):
                episode.hear("assistant", arguments["text"])
            case Action("report_infeasible", arguments):
                episode.hear("infeasible", arguments["reason"])
            case on_the_page:
                self._act(on_the_page)

    def _act(self, action: Action) -> None:
        assert self._window
        self._window.act(action)

    def _observe_application(self) -> Observation:
        assert self._window
        return self._window.observe(self._observe)


class Windowless(Environment):
    """For an agent that brings its own browser. It takes messages, and is otherwise like any episode."""

    def _open(self, episode: ServedEpisode) -> None:
        pass

    def _act(self, action: Action) -> None:
        actions = "send_msg_to_user and report_infeasible"
        raise ActionError(f"You work in your own browser. The only actions here are {actions}.")

    def _observe_application(self) -> Observation:
        return {}
