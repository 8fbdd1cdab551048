"""Making an episode's row, whoever played it, and a level's score from the rows."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any, TypeVar, cast

from pydantic import BaseModel

from compbench.agents.prices import Prices, priced, repriced
from compbench.agents.usage import Usage, summed
from compbench.grading.verdict import Grading, Verdict
from compbench.runs.format import USAGE_COLUMNS, Discarded, Job, Result, Settings, Status, Step
from compbench.task.instance import Instance
from compbench.task.registry import get_packed, get_task
from compbench.task.splits import company_of
from compbench.task.task import Mode

_Row = TypeVar("_Row", bound=Result | Discarded)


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


def total(usages: Iterable[Usage | None], settings: Settings) -> Usage | None:
    """What an attempt's steps told, and what that cost. Every way in is priced here."""
    told = list(filter(None, usages))
    billed = (priced(usage, settings.prices, settings.model) for usage in told if not usage.is_idle)
    idle = (usage for usage in told if usage.is_idle)
    whole = summed([*billed, *idle])
    return whole and (priced(whole, settings.prices, settings.model) if whole.is_idle else whole)


def usage_columns(usages: Iterable[Usage | None], settings: Settings) -> dict[str, Any]:
    return _columns(total(usages, settings))


def _columns(usage: Usage | None) -> dict[str, Any]:
    return usage.model_dump(include={*USAGE_COLUMNS}) | {"model_seconds": usage.seconds} if usage else {}


def with_discarded(result: Result, attempts: Sequence[Discarded]) -> Result:
    """The row with what the episode's other attempts used up. They are only a part, if it told nothing."""
    if not (usage := result.usage) and result.status != "error" and result.steps:
        return result
    return result.model_copy(update=_columns(summed([usage, *(attempt.usage for attempt in attempts)])))


def at_prices(row: _Row, prices: Prices | None) -> _Row:
    if not (prices and (usage := row.usage)):
        return row
    usage = repriced(usage, prices)
    cost = usage.model_dump(include={"cost", "priced_by"})
    return cast(_Row, row.model_copy(update={"usage": usage} if isinstance(row, Discarded) else cost))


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
    cost: float | None
    """The mean in US dollars, as for the steps over those with a verdict. None if any of them has none."""


def scores_by_level(planned: Sequence[Job], results: Sequence[Result]) -> list[LevelScore]:
    levels = {task: get_task(task).level for task in {job.task for job in planned}}
    counts = Counter(levels[job.task] for job in planned)
    return [_level_score(level, counts[level], results) for level in sorted(counts)]


def _level_score(level: int, episodes: int, results: Sequence[Result]) -> LevelScore:
    played = [result for result in results if result.level == level]
    graded = [result for result in played if result.status != "error"]
    missing, passed = episodes - len(graded), sum(bool(result.success) for result in graded)
    progress = sum(result.progress or 0 for result in graded)
    costs = [result.cost for result in graded if result.cost is not None]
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
        cost=fmean(costs) if costs and len(costs) == len(graded) else None,
    )
