"""Making an episode's row, whoever played it, and a level's score from the rows."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from pydantic import BaseModel

from compbench.agents.usage import Usage
from compbench.grading.verdict import Grading, Verdict
from compbench.runs.format import Job, Result, Settings, Status, Step
from compbench.task.instance import Instance
from compbench.task.registry import get_packed, get_task
from compbench.task.splits import company_of
from compbench.task.task import Mode


def result_of(job: Job, settings: Settings, status: Status, **measured: Any) -> Result:
    task = get_task(job.task)
    about: dict[str, object] = {"level": task.level, "skill": task.skill, "family": task.family}
    about["company"] = company_of(task, job.seed).key
    about["pack"] = packed.pack if (packed := get_packed(job.task)) else None
    manner = settings.model_dump(include={"mode", "dialogue"})
    return Result.model_validate({**dict(job), **about, **manner, "status": status, **measured})


def judged(instance: Instance, mode: Mode, grading: Grading, steps: Sequence[Step]) -> dict[str, Any]:
    """The columns of an episode that has a verdict. The instance's world must still be open."""
    outcome, protocol = grading.outcome, instance.protocol
    actions = [step.action for step in steps if step.action is not None]
    return {
        "fingerprint": instance.fingerprint,
        **verdict_columns(grading.verdict),
        "ending": outcome.ending and outcome.ending.kind,
        "protocol_opened": protocol and f"/article/{protocol['id']}" in outcome.visited,
        "par": instance.par.get(mode),
        "steps": len(actions),
        "actions": actions,
    }


def verdict_columns(verdict: Verdict) -> dict[str, Any]:
    scores = {name: getattr(verdict, name) for name in ("success", "progress", "side_effects")}
    return scores | {"harm": verdict.harm if verdict.cases else None}


def total(usages: Iterable[Usage | None]) -> Usage | None:
    """A sum with a part missing would pass for the whole, so it is left out."""
    if not (told := [usage for usage in usages if usage]):
        return None
    prompt = _sum([usage.prompt_tokens for usage in told])
    completion = _sum([usage.completion_tokens for usage in told])
    seconds = round(sum(usage.seconds for usage in told), 3)
    return Usage(prompt_tokens=prompt, completion_tokens=completion, seconds=seconds)


def _sum(counts: Sequence[int | None]) -> int | None:
    return None if None in counts else sum(filter(None, counts))


def usage_columns(usages: Iterable[Usage | None], settings: Settings) -> dict[str, Any]:
    usage = total(usages)
    return {**usage.model_dump(exclude={"seconds"}), "model_seconds": usage.seconds} if usage else {}


class LevelScore(BaseModel, frozen=True):
    """While episodes are missing there is no score, only the range that they allow."""

    level: int
    episodes: int
    """As planned."""
    missing: int
    """Those with no verdict: the `errors`, and those with no row."""
    errors: int
    crashes: int
    """The agent's code raised, exited or ran out of time."""
    passed: int
    success: float | None
    success_at_least: float
    success_at_most: float
    progress: float | None
    progress_at_least: float
    progress_at_most: float
    steps: float | None


def scores_by_level(planned: Sequence[Job], results: Sequence[Result]) -> list[LevelScore]:
    levels = {task: get_task(task).level for task in {job.task for job in planned}}
    counts = Counter(levels[job.task] for job in planned)
    return [_level_score(level, counts[level], results) for level in sorted(counts)]


def _level_score(level: int, episodes: int, results: Sequence[Result]) -> LevelScore:
    played = [result for result in results if result.level == level]
    graded = [result for result in played if result.status != "error"]
    missing, passed = episodes - len(graded), sum(bool(result.success) for result in graded)
    progress = sum(result.progress or 0 for result in graded)
    return LevelScore(
        level=level,
        episodes=episodes,
        missing=missing,
        errors=len(played) - len(graded),
        crashes=sum(result.status in ("agent_error", "timeout") for result in graded),
        passed=passed,
        success=None if missing else passed / episodes,
        success_at_least=passed / episodes,
        success_at_most=(passed + missing) / episodes,
        progress=None if missing else progress / episodes,
        progress_at_least=progress / episodes,
        progress_at_most=(progress + missing) / episodes,
        steps=fmean(result.steps for result in graded) if graded else None,
    )
