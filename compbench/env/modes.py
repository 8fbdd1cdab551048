"""What `gym.make` calls: the environment of either mode."""

from typing import Any

import gymnasium as gym

from compbench.env.base import Observation
from compbench.env.environment import Environment
from compbench.env.tools.environment import ToolEnvironment
from compbench.errors import UsageError
from compbench.task.task import Mode


def make(
    task_id: str, mode: Mode = "browser", render_mode: None = None, **arguments: Any
) -> Environment | ToolEnvironment:
    if render_mode is not None:
        remedy = "In the browser, observations have a screenshot, and headless=False shows the window."
        raise UsageError(f"render_mode is None, not {render_mode!r}: nothing is rendered. {remedy}")
    if mode not in ("browser", "tools"):
        raise UsageError(f"mode is 'browser' or 'tools', not {mode!r}.")
    return Environment(task_id, **arguments) if mode == "browser" else ToolEnvironment(task_id, **arguments)


class SharedStepLimit(gym.Wrapper[Observation, str, Observation, str], gym.utils.RecordConstructorArgs):
    """Tells the environment of `max_episode_steps`, so that it grades an episode before that cuts it off."""

    def __init__(self, env: gym.Env[Observation, str]) -> None:
        gym.utils.RecordConstructorArgs.__init__(self)
        super().__init__(env)
        if limit := env.spec and env.spec.max_episode_steps:
            env.set_wrapper_attr("cut_off", limit)
