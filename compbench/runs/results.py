"""Making an episode's row, whoever played it."""

from collections.abc import Sequence
from typing import Any

from compbench.runs.format import Job, Result, Settings, Status, Step
from compbench.work.instance import Instance
from compbench.work.registry import get_packed, get_task
from compbench.work.splits import company_of
from compbench.work.verdict import Grading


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
