"""The run folder of one task and one model. It is the record, and Inspect's scores are read from it."""

import hashlib
import json
import re
import sys
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from contextvars import ContextVar
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from anyio import to_thread
from inspect_ai.dataset import Sample
from inspect_ai.hooks import Hooks, TaskEnd, TaskStart, hooks
from inspect_ai.log import EvalPlan, EvalSpec
from inspect_ai.util import EarlyStop
from pydantic import JsonValue
from pydantic_core import to_jsonable_python

from compbench.agents.keys import holds_key
from compbench.agents.usage import Usage
from compbench.errors import UsageError
from compbench.runs.booking import store
from compbench.runs.folder import RunFolder
from compbench.runs.format import Discarded, Job, Loss, Result, Settings, Trace
from compbench.runs.manifests import new_manifest
from compbench.runs.results import total, usage_columns
from compbench.runs.resuming import claim
from compbench.runs.runner import SAMPLE
from compbench.task.registry import get_task

_LIMITS = {f"{kind}_limit" for kind in ("message", "token", "turn", "time", "working", "cost")}
_OF_THE_CONNECTION = {
    *("max_retries", "max_transient_retries", "timeout", "attempt_timeout", "stream_idle_timeout"),
    *("max_connections", "adaptive_connections", "batch", "cache", "cache_prompt", "extra_headers"),
}
"""These decide no score, so a resumed run may change them."""


class Evaluation:
    """Any thread may call it."""

    def __init__(self, id: str, folder: RunFolder) -> None:
        self.id, self.folder = id, folder
        self.planned = Counter[int](get_task(job.task).level for job in folder.manifest.jobs)
        """How many episodes each level has."""
        self.results = {result.job: result for result in folder.results()}
        self.has_acted = bool(self.results)
        self.false_starts = dict[Job, Result]()
        """The failures that came before the agent had acted anywhere. They are held back until it has."""
        self._held, self._losses = list[Trace](), set[Job]()
        self._sample = SAMPLE + len({attempt.job for attempt in folder.discarded()})
        """It grows with each repeat, so that an agent that can act in some episode comes to it."""
        self._lock = threading.Lock()

    @property
    def is_in_vain(self) -> bool:
        return not self.has_acted and len({*self._losses, *self.false_starts}) >= self._sample

    def end(self, job: Job, usages: Sequence[Usage], outcome: Trace | Loss) -> None:
        """`usages` has every request, also those after the last step."""
        settings = self.folder.manifest.settings
        with self._lock:
            if isinstance(outcome, Loss):
                self._losses.add(job)
                store(self.folder, job, replace(outcome, usage=total(usages, settings)))
            else:
                told = usage_columns(usages, settings)
                self._hold(replace(outcome, result=outcome.result.model_copy(update=told)))
            while self.has_acted and self._held:
                trace = self._held.pop()
                store(self.folder, trace.result.job, trace)
                self.results[trace.result.job] = trace.result

    def discard_held(self) -> None:
        """An agent that has acted in no episode is probably set up wrongly, and must not get a score of 0."""
        for row in (trace.result for trace in self._held):
            error = row.error or row.status
            self.folder.discard(Discarded(**dict(row.job), error=error, usage=row.usage, false_start=True))

    def _hold(self, trace: Trace) -> None:
        self._held.append(trace)
        if trace.result.steps:
            self.has_acted = True
        elif not self.has_acted:
            self.false_starts[trace.result.job] = trace.result


EVALUATION = ContextVar[Evaluation]("evaluation")
"""Inspect runs a task's samples and hooks in the context in which it started the task."""
_UNDER_WAY = ContextVar[tuple[EvalPlan, ExitStack]]("under way")


@hooks(name="folder", description="Holds the run folder of a compbench task while it runs.")
class _Holding(Hooks):
    """Only a hook is told the solver, and is called however the task ends. But its errors are only logged."""

    async def on_task_start(self, data: TaskStart) -> None:
        _UNDER_WAY.set((data.plan, ExitStack()))

    async def on_task_end(self, data: TaskEnd) -> None:
        _UNDER_WAY.get()[1].close()


@dataclass(frozen=True)
class Folders:
    """Inspect's `EarlyStopping`, which is told the samples that --limit and --sample-id leave."""

    base: Path
    out: str
    settings: Settings

    async def start_task(self, task: EvalSpec, samples: list[Sample], epochs: int) -> str:
        plan, holding = _UNDER_WAY.get()
        model = re.sub(r"[^\w.-]+", "-", task.model)
        path = self.base / Path(self.out.replace("{id}", task.task_id).replace("{model}", model)).expanduser()
        jobs = [job_of(sample.metadata or {}, epoch + 1) for epoch in range(epochs) for sample in samples]
        settings = self.settings.model_copy(update={"agent_arguments": _how_it_plays(task, plan)})

        def take() -> Evaluation:
            manifest = new_manifest(f"inspect:{task.model}", settings, jobs)
            versions = manifest.versions | {"inspect-ai": version("inspect-ai")}
            try:
                folder, _ = holding.enter_context(
                    claim(path, manifest.model_copy(update={"versions": versions}))
                )
            except UsageError as error:
                several = "For several models or settings, put {model} or {id} in it."
                raise UsageError(f"{str(error).replace('--out', '-T out')} {several}") from None
            return Evaluation(task.task_id, folder)

        EVALUATION.set(evaluation := await to_thread.run_sync(take))
        holding.callback(_announce, evaluation)
        holding.callback(evaluation.discard_held)
        return "compbench"

    async def schedule_sample(self, id: str | int, epoch: int) -> EarlyStop | None:
        if not EVALUATION.get().is_in_vain:
            return None
        return EarlyStop(
            id=id, epoch=epoch, reason="Every episode so far has failed before its first action."
        )

    async def complete_sample(self, id: str | int, epoch: int, scores: Mapping[str, object]) -> None:
        """The episode was stored as it ended."""

    async def complete_task(self) -> dict[str, JsonValue]:
        return {"run_folder": str(EVALUATION.get().folder.path)}


def job_of(metadata: Mapping[str, Any], epoch: int) -> Job:
    return Job(task=metadata["task"], seed=metadata["seed"], repeat=epoch - 1)


def _how_it_plays(task: EvalSpec, plan: EvalPlan) -> dict[str, JsonValue]:
    """What a resumed run must keep, or it would mix the episodes of two agents."""
    config = task.model_generate_config.merge(plan.config)
    described = {
        "solver": [{step.solver: step.params_passed} for step in plan.steps[1:]],
        **config.model_dump(exclude=_OF_THE_CONNECTION, exclude_none=True),
        **task.config.model_dump(include=_LIMITS, exclude_none=True),
    }
    plain = to_jsonable_python(described, fallback=lambda value: type(value).__name__)
    return {name: _digest(value) if holds_key(value, name) else value for name, value in plain.items()}


def _digest(value: JsonValue) -> str:
    return f"sha256:{hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()}"


def _announce(evaluation: Evaluation) -> None:
    planned = evaluation.planned.total()
    print(f"The run folder is {evaluation.folder.path}", file=sys.stderr)
    if missing := planned - len(evaluation.results):
        print(f"The run is incomplete: {missing:,} of {planned:,} episodes have no verdict.", file=sys.stderr)
