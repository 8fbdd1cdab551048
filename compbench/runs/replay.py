"""Playing a run's stored actions again, to see whether they give the same pages and verdicts."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from io import BytesIO
from itertools import islice

from PIL import Image

from compbench.agents.steps import Act, Observation
from compbench.env.pictures import changed_area
from compbench.errors import in_one_line
from compbench.runs.difference import Difference, early_end, first_change, in_verdicts
from compbench.runs.folder import RunFolder, StoredEpisode
from compbench.runs.format import Job, Result, Step, Trace
from compbench.runs.play import record
from compbench.runs.spool import Steps
from compbench.runs.transcription import requester_of, transcribe
from compbench.runs.workers import process_pool
from compbench.task.instance import Assignment, stage
from compbench.task.move import Move
from compbench.task.packs.format import Packed
from compbench.task.registry import get_task, mount, packed

_TEXTS = ("url", "tree", "last_action_error", "reply", "result")


class Replay(Job, frozen=True):
    refusal: str = ""
    """Why it could not be replayed."""
    differences: tuple[Difference, ...] = ()


def replay_all(folder: RunFolder, results: Sequence[Result], workers: int) -> Iterator[Replay]:
    # The plan, which may be long, would otherwise be sent along with each episode.
    folder = RunFolder(folder.path, folder.manifest.model_copy(update={"jobs": ()}))
    with process_pool(workers) as pool:
        futures = [pool.schedule(replay, [folder, result, packed(result.task)]) for result in results]
        for result, future in zip(results, futures, strict=True):
            fault = future.exception()
            yield (Replay(**dict(result.job), refusal=in_one_line(fault)) if fault else future.result())


def replay(folder: RunFolder, result: Result, pack: Sequence[Packed] = ()) -> Replay:
    mount(pack)
    job, settings = result.job, folder.manifest.settings
    instance = stage(get_task(job.task), job.seed, settings.dialogue)
    with closing(instance.world):
        if instance.fingerprint != result.fingerprint:
            return Replay(**dict(job), refusal="Its fingerprint has changed since the run.")
    episode = StoredEpisode(folder, job)
    if settings.browser == "own":
        outcome = transcribe(episode, "text")
        return Replay(**dict(job), differences=(outcome,) if isinstance(outcome, Difference) else ())
    steps = Steps(episode.each_step())

    def repeat(_: Assignment, __: Observation, act: Act) -> None:
        # Only an action that the time limit cut short has no observation after it.
        for step in islice(steps, max(0, len(steps) - 1)):
            act(Move(step.action or ""))

    again = record(repeat, requester_of(settings, steps), settings, job)
    return Replay(**dict(job), differences=tuple(_differences(episode, steps, again)))


def _differences(episode: StoredEpisode, steps: Sequence[Step], again: Trace) -> Iterator[Difference]:
    for number, (old, new) in enumerate(zip(steps, again.steps, strict=False)):
        for part in _TEXTS:
            yield from first_change(number, part, getattr(old, part) or "", getattr(new, part) or "")
        if name := old.screenshot:
            files = episode.screenshot(name), again.screenshots[name]
            if area := changed_area(*(Image.open(BytesIO(file)) for file in files)):
                yield Difference(step=number, part="screenshot", stored=name, replayed=f"differs in {area}")
    if len(again.steps) < len(steps):
        yield early_end(len(again.steps) - 1)
    yield from in_verdicts(len(steps) - 1, episode.grading(), again.grading)
