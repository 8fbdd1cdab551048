"""The suites as benchmarks for AgentLab."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import gymnasium as gym
import pandas as pd
from browsergym.experiments.benchmark.base import Benchmark, HighLevelActionSetArgs

from compbench.errors import UsageError
from compbench.task import suites
from compbench.task.registry import get_task
from compbench.task.task import STEP_LIMITS
from compbench.task.version import BENCHMARK_VERSION

try:
    # Not BrowserGym's class of this name: a Study would copy it into AgentLab's, and lose the subclass.
    from agentlab.experiments.loop import EnvArgs
except ModuleNotFoundError as error:
    if (error.name or "").partition(".")[0] != "agentlab":
        raise
    raise ModuleNotFoundError(
        "AgentLab is not installed. With Python 3.12, run `pip install '.[agentlab]'` in compbench's clone.",
        name="agentlab",
    ) from None

__all__ = ["benchmark"]


# Saved studies are pickles that name this class and the next, so neither can move or be renamed.
class InstanceArgs(EnvArgs):
    """A worker that unpickles one imports compbench, and so registers the tasks."""

    def make_env(
        self,
        action_mapping: Callable[[str], str] | None,
        exp_dir: Path,
        exp_task_kwargs: Mapping[str, object] | None = None,
        use_raw_page_output: bool = False,
    ) -> gym.Env[Any, str]:
        env: gym.Env[Any, str] = super().make_env(
            action_mapping, exp_dir, exp_task_kwargs, use_raw_page_output
        )
        # AgentLab tells only gymnasium's wrapper, which cannot raise the limit, and ends with no verdict.
        if self.max_steps is not None:
            env.set_wrapper_attr("max_steps", self.max_steps)
        return env


class SuiteBenchmark(Benchmark):
    """BrowserGym's subsets are plain benchmarks, of which a study would record no version. These keep it."""

    def get_version(self) -> str:
        return str(BENCHMARK_VERSION)

    def subset_from_list(
        self, task_list: list[str], benchmark_name_suffix: str | None = "custom", split: str | None = None
    ) -> Benchmark:
        return _versioned(super().subset_from_list(task_list, benchmark_name_suffix, split))

    def subset_from_regexp(self, column: str, regexp: str) -> Benchmark:
        return _versioned(super().subset_from_regexp(column, regexp))  # type: ignore[no-untyped-call]

    def subset_from_task_ratio(self, ratio: float, seed: int) -> Benchmark:
        return _versioned(super().subset_from_task_ratio(ratio, seed))  # type: ignore[no-untyped-call]


def _versioned(plain: Benchmark) -> SuiteBenchmark:
    return SuiteBenchmark(**{field.name: getattr(plain, field.name) for field in fields(plain)})


def benchmark(suite: str, repeats: int = 1) -> Benchmark:
    """A suite for AgentLab's `Study`, which plays each of its instances `repeats` times."""
    if not isinstance(repeats, int) or repeats < 1:
        raise UsageError(f"repeats is a whole number from 1 up, not {repeats!r}.")
    instances = [(f"compbench.{id}", get_task(id), seed) for id, seed in suites.suite(suite)]
    metadata = {
        # Without `depends_on`, BrowserGym warns that it has to assume that the tasks are independent.
        name: {"level": task.level, "skill": task.skill, "family": task.family, "depends_on": ""}
        for name, task, _ in instances
    }
    return SuiteBenchmark(
        name=f"compbench_{suite}",
        # As strict as the environment, so that an agent asks its model again and does not lose a step.
        high_level_action_set_args=HighLevelActionSetArgs(subsets=("workarena++",), strict=True),
        is_multi_tab=True,
        supports_parallel_seeds=True,
        # A shift is given no limit here, so that each instance keeps its own.
        env_args_list=[
            InstanceArgs(task_name=name, task_seed=seed, max_steps=STEP_LIMITS.get(task.level))
            for _ in range(repeats)
            for name, task, seed in instances
        ],
        backends=[],
        task_metadata=pd.DataFrame([{"task_name": name, **row} for name, row in metadata.items()]),
    )
