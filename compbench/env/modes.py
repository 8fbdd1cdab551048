"""What `gym.make` calls: the environment of either mode."""

from typing import Any

from compbench.env.environment import Environment
from compbench.env.tools.environment import ToolEnvironment
from compbench.errors import UsageError
from compbench.work.task import Mode


def make(task_id: str, mode: Mode = "browser", **arguments: Any) -> Environment | ToolEnvironment:
    match mode:
        case "browser":
            return Environment(task_id, **arguments)
        case "tools":
            return ToolEnvironment(task_id, **arguments)
    raise UsageError(f"mode is 'browser' or 'tools', not {mode!r}.")
