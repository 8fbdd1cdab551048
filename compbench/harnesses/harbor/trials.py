"""From a trial to its episode. Harbor knows why an agent stopped, and the sidecar only that it did."""

from pathlib import Path
from typing import Any

from compbench.agents.steps import storable
from compbench.agents.usage import Usage
from compbench.errors import UsageError
from compbench.harnesses.harbor.format import ARTIFACT, RUN
from compbench.harnesses.harbor.job_folder import ARTIFACTS, Trial, TrialResult
from compbench.runs.folder import MANIFEST, RunFolder, StoredEpisode
from compbench.runs.format import Job, Result, Settings, Status, Trace
from compbench.runs.results import result_of, usage_columns

_STATUS_AFTER: dict[str, Status] = {
    "AgentTimeoutError": "timeout",
    "ContextLengthExceededError": "context_overflow",
    "ContextWindowExceededError": "context_overflow",
}


def recorded(trial: Trial) -> RunFolder | None:
    """The sidecar's run folder, unless Harbor could not fetch it."""
    path = Path(trial.path, ARTIFACTS, ARTIFACT, RUN)
    return RunFolder.open(path) if (path / MANIFEST).exists() else None


def has_acted(trial: Trial) -> bool:
    return bool((run := recorded(trial)) and any(row.steps for row in run.results()))


def outcome_of(trial: Trial, job: Job, settings: Settings, can_act: bool) -> Trace | Result:
    """A row alone has no verdict. `can_act` tells whether the agent took a step in any trial."""
    told, fault, run = trial.result, trial.result.interruption, recorded(trial)
    measured = _measured(told, settings)

    def missing(cause: object) -> Result:
        return result_of(job, settings, "error", error=storable(str(cause)), **measured)

    if not (run and (row := next(run.results(), None))):
        lost = [attempt.error for attempt in run.discarded()] if run else []
        return missing(lost[0] if lost else told.exception_info or "The trial left no graded episode.")
    if (row.task, row.seed) != (job.task, job.seed):
        raise UsageError(f"{trial.path} played {row.task} seed {row.seed}, which is not its task's episode.")
    # An episode that a step has ended stands whatever came after, or it would get a second try.
    if row.status == "agent_error":
        if not told.agent_execution or (fault and not fault.policy.has_valid_reward):
            return missing(fault or "Harbor did not start the agent.")
        if not can_act:
            return missing(f"The agent took no step in any trial, so it may be set up wrongly. {fault or ''}")
        if fault:
            status = _STATUS_AFTER.get(fault.exception_type, "agent_error")
            measured |= {"status": status, "error": storable(str(fault))}
    episode = StoredEpisode(run, row)
    return episode.trace(row.model_copy(update={"repeat": job.repeat, **measured}), episode.grading())


def _measured(told: TrialResult, settings: Settings) -> dict[str, Any]:
    """The sidecar's own clock also ran while Harbor installed the agent."""
    columns: dict[str, Any] = {}
    if played := told.agent_execution:
        columns["seconds"] = round((played.finished_at - played.started_at).total_seconds(), 3)
    if (spent := told.agent_result) and spent.model_dump(exclude_none=True):
        usage = Usage(
            prompt_tokens=spent.n_input_tokens,
            cached_tokens=spent.n_cache_tokens,
            completion_tokens=spent.n_output_tokens,
            cost=spent.cost_usd,
            seconds=0,
        )
        columns |= usage_columns([usage], settings) | {"model_seconds": None}
    return columns
