"""The task `compbench/run`. Its arguments are the options of `compbench run`."""

import logging
from pathlib import Path

from inspect_ai import Task
from inspect_ai import task as inspect_task
from inspect_ai.dataset import MemoryDataset, Sample
from pydantic import ValidationError, validate_call

from compbench.agents.prices import read_prices
from compbench.env.browser import Observe
from compbench.errors import UsageError, fault_in
from compbench.harnesses.inspect.evaluation import Folders
from compbench.harnesses.inspect.scoring import end_episode, grader
from compbench.harnesses.inspect.solvers import begin_episode, clerk
from compbench.runs.format import Job, Settings
from compbench.runs.selection import select
from compbench.task.splits import Split
from compbench.task.task import Mode
from compbench.task.version import BENCHMARK_VERSION

_OUT = "runs/inspect-{id}"
_AT_ONCE: dict[Mode, int] = {"browser": 8, "tools": 32}
_INPUT = "Carry out the request that you are given."
"""A goal is known only once its instance is staged, and then takes the place of this in the messages."""


@inspect_task
def run(
    suite: str | None = None,
    task: str | list[str] | None = None,
    instances: str | None = None,
    pack: str | None = None,
    seeds: str | None = None,
    split: Split | None = None,
    episodes: int | None = None,
    mode: Mode = "browser",
    observe: Observe = "text",
    dialogue: bool = False,
    give_protocol: bool = False,
    max_steps: int | None = None,
    prices: str | None = None,
    out: str = _OUT,
) -> Task:
    """Office work in a company's application, graded on the state that it leaves."""
    try:
        settings = _settings(
            mode=mode,
            observe=observe,
            dialogue=dialogue,
            give_protocol=give_protocol,
            max_steps=_count("max_steps", max_steps),
            prices=read_prices(text) if (text := _text(prices)) else None,
        )
        jobs = validate_call(select)(
            settings,
            logging.getLogger(__name__).warning,
            suite=_text(suite),
            task=[task] if isinstance(task, str) else task,
            instances=_path(instances),
            pack=_path(pack),
            seeds=_text(seeds),
            split=split,
            episodes=_count("episodes", episodes),
        )
    except ValidationError as error:
        raise UsageError(f"A task argument is wrong: {fault_in(error)}") from None
    return Task(
        dataset=MemoryDataset(list(map(_sample, jobs)), name=suite),
        setup=begin_episode(),
        solver=clerk(),
        scorer=grader(),
        cleanup=end_episode,
        early_stopping=Folders(Path.cwd(), _text(out) or _OUT, settings),
        score_on_error=True,  # a solver's crash is its failure, which the grader tells from other errors
        max_samples=_AT_ONCE[settings.mode],
        display_name="compbench",
        version=BENCHMARK_VERSION,
    )


def _settings(**terms: object) -> Settings:
    settings = Settings.model_validate(terms)
    if settings.mode == "tools" and settings.observe != "text":
        raise UsageError("mode=tools has no pages. Leave out observe.")
    return settings


def _count(name: str, argument: object) -> int | None:
    if argument is None or (type(argument) is int and argument >= 1):
        return argument
    raise UsageError(f"{name} is a whole number of at least 1, not {argument!r}.")


def _text(argument: object) -> str | None:
    """As it was typed. Inspect reads an argument as YAML, and splits it at its commas."""
    if isinstance(argument, list):
        return ",".join(map(str, argument))
    return None if argument is None else str(argument)


def _path(argument: object) -> Path | None:
    return Path(text) if (text := _text(argument)) else None


def _sample(job: Job) -> Sample:
    return Sample(_INPUT, id=f"{job.task}/{job.seed}", metadata={"task": job.task, "seed": job.seed})
