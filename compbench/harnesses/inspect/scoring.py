"""The end of a sample: its verdict as Inspect's score, and metrics that count the missing episodes."""

from collections import Counter
from collections.abc import Sequence
from math import nan

from anyio import CancelScope, to_thread
from inspect_ai.event import ErrorEvent
from inspect_ai.log import transcript
from inspect_ai.scorer import CORRECT, INCORRECT, Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import TaskState

from compbench.grading.explanation import explain
from compbench.harnesses.inspect.evaluation import EVALUATION, Evaluation, job_of
from compbench.harnesses.inspect.play import Play
from compbench.runs.format import Job, Result, Status
from compbench.task.registry import get_task
from compbench.task.splits import company_of

PLAYS: dict[str, Play] = {}
"""By the sample's uuid, from its setup to its cleanup."""

_STORED = "compbench_score"


class Played(Job, frozen=True):
    level: int
    status: Status
    progress: float
    steps: int


class Graded(Played, frozen=True):
    """A score's metadata. A metric sees nothing but scores, so each tells of the episodes that have none."""

    run: str
    planned: dict[int, int]
    """The run's episodes at each level."""
    false_starts: list[Played]
    """Failures that came to count only once their samples were over, when the agent first acted."""


async def end_episode(state: TaskState) -> None:
    """Also the task's cleanup, which comes even when scoring does not."""
    if not (evaluation := EVALUATION.get(None)):
        return  # a stored log is being scored again
    if play := PLAYS.pop(state.uuid, None):
        with CancelScope(shield=True):  # or the episode would be neither stored nor closed
            await play.end()
    if _STORED not in state.store and (result := evaluation.results.get(job_of(state.metadata, state.epoch))):
        score = await to_thread.run_sync(_score, evaluation, result)
        state.store.set(_STORED, score.model_dump(mode="json"))


def _score(evaluation: Evaluation, result: Result) -> Score:
    verdict = evaluation.folder.grading(result.job).verdict
    lines = explain(verdict, company_of(get_task(result.task), result.seed)).lines()
    early = [Played(**dict(row)) for job, row in evaluation.false_starts.items() if job in evaluation.results]
    graded = Graded(**dict(result), run=evaluation.id, planned=evaluation.planned, false_starts=early)
    value = CORRECT if result.success else INCORRECT
    return Score(value=value, explanation="\n".join(lines), metadata=graded.model_dump(mode="json"))


@metric(scores="unreduced")
def success() -> Metric:
    """While episodes are missing there is no accuracy, only the range that they allow."""

    def compute(scores: list[SampleScore]) -> dict[str, float]:
        graded = [(Graded.model_validate(it.score.metadata), it.score.value == CORRECT) for it in scores]
        planned = sum(map(Counter, {row.run: row.planned for row, _ in graded}.values()), Counter[int]())
        # A false start has a score of its own too, once its sample has been tried again.
        episodes = {(row.run, it.job): (it, False) for row, _ in graded for it in row.false_starts}
        rows = (episodes | {(row.run, row.job): (row, passed) for row, passed in graded}).values()
        figures = _share("accuracy", [passed for _, passed in rows], planned.total())
        figures |= _share("progress", [row.progress for row, _ in rows], planned.total())
        for level in sorted(planned) if len(planned) > 1 else ():
            passes = [passed for row, passed in rows if row.level == level]
            figures |= _share(f"l{level}_accuracy", passes, planned[level])
        return figures

    return compute


def _share(name: str, values: Sequence[float], planned: int) -> dict[str, float]:
    if not planned:
        return {name: nan}
    least, missing = sum(values) / planned, planned - len(values)
    if not missing:
        return {name: least}
    return {name: nan, f"{name}_at_least": least, f"{name}_at_most": least + missing / planned}


@scorer(metrics=[success()])
def grader() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score | None:
        if not state.completed:
            return None  # a solver that asked could try again until it was right
        play = PLAYS.get(state.uuid)
        await end_episode(state)
        if stored := state.store.get(_STORED):
            return Score.model_validate(stored)
        # Inspect plays again only those samples that have an error.
        cause = _why_unscored(state, play)
        if cause and not transcript().history.find_last(lambda event: isinstance(event, ErrorEvent)):
            raise RuntimeError(cause)
        return None

    return score


def _why_unscored(state: TaskState, play: Play | None) -> str | None:
    evaluation = EVALUATION.get(None)
    if row := evaluation and evaluation.false_starts.get(job_of(state.metadata, state.epoch)):
        return f"This failure counts only once the agent has acted in some episode. {row.error}"
    return f"The episode has no verdict. {play.episode.state.error}" if play else None
