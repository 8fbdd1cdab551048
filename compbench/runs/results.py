"""Making an episode's row, whoever played it."""

from collections.abc import Iterable, Sequence
from typing import Any

from compbench.agents.model import Usage
from compbench.grading.verdict import Grading
from compbench.runs.format import Job, Result, Settings, Status, Step
from compbench.task.instance import Instance
from compbench.task.registry import get_packed, get_task
from compbench.task.splits import company_of


def result_of(job: Job, settings: Settings, status: Status, **measured: Any) -> Result:
    task = get_task(job.task)
    about = {
        "level": task.level,
        "skill": task.skill,
        "family": task.family,
        "company": company_of(task, job.seed).key,
        "mode": settings.mode,
        "dialogue": settings.dialogue,
        "pack": (packed := get_packed(job.task)) and packed.pack,
    }
    return Result.model_validate({**dict(job), **about, "status": status, **measured})


def judged(instance: Instance, grading: Grading, steps: Sequence[Step]) -> dict[str, Any]:
    """The columns of an episode that has a verdict. The instance's world must still be open."""
    verdict, outcome, protocol = grading.verdict, grading.outcome, instance.protocol
    actions = [step.action for step in steps if step.action is not None]
    return {
        "fingerprint": instance.fingerprint,
        "success": verdict.success,
        "progress": verdict.progress,
        "ending": outcome.ending and outcome.ending.kind,
        "side_effects": verdict.side_effects,
        "protocol_opened": protocol and f"/article/{protocol['id']}" in outcome.visited,
        "steps": len(actions),
        "actions": actions,
    }


def total(usages: Iterable[Usage | None]) -> Usage | None:
    """A sum with a part missing would pass for the whole, so it is left out."""
    if not (told := [usage for usage in usages if usage]):
        return None
    return Usage(
        prompt_tokens=_sum([usage.prompt_tokens for usage in told]),
        completion_tokens=_sum([usage.completion_tokens for usage in told]),
        seconds=round(sum(usage.seconds for usage in told), 3),
    )


def _sum(counts: Sequence[int | None]) -> int | None:
    return None if None in counts else sum(filter(None, counts))


def usage_columns(usage: Usage | None) -> dict[str, Any]:
    if not usage:
        return {}
    tokens = {"prompt_tokens": usage.prompt_tokens, "completion_tokens": usage.completion_tokens}
    return {**tokens, "model_seconds": usage.seconds}
