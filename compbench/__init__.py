"""A browser benchmark and training ground for agents that do enterprise work.

Importing it registers `browsergym/compbench.<task id>` with gymnasium.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from compbench.errors import ServerError
from compbench.task.registry import list_tasks
from compbench.task.registry import register as _register

if TYPE_CHECKING:
    from compbench.env.stock_browsergym import task_class
    from compbench.runs.folder import load_run

__all__ = ["ServerError", "list_tasks", "load_run", "task_class"]

# These bring in Playwright and pandas, which most programs can do without.
_LAZY = {"task_class": "compbench.env.stock_browsergym", "load_run": "compbench.runs.folder"}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)


_register()
