"""Two goals and two videos, of which each video does one goal and fails the other.

As every goal and every video is in one right and one wrong example, neither alone says anything.
"""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import pairwise, zip_longest
from pathlib import Path

from PIL import Image

from compbench.agents.steps import Act, Observation
from compbench.env.pictures import changed_area
from compbench.env.requester import by_cues
from compbench.grading.grader import grade
from compbench.judge import video
from compbench.judge.counterfactuals import CONVERSE, Unusable, find_counterfactual
from compbench.judge.dataset import DatasetSplit, Example
from compbench.runs.files import replace_file, writing
from compbench.runs.folder import RunFolder, StoredEpisode
from compbench.runs.format import Result, Step, Trace
from compbench.runs.play import player_for, record
from compbench.task.instance import Assignment, Instance, stage
from compbench.task.registry import get_task
from compbench.task.splits import TRAIN_SEEDS, is_for_training

_OVERLONG = f"it has over {video.MAX_FRAMES} frames"


def require_usable(result: Result) -> None:
    """What can be told from an episode's row."""
    if not result.success:
        raise Unusable("it failed, and its first error is not known")
    if result.level == 4:
        raise Unusable("a shift has no one parameter to change")
    if result.level == 3:
        raise Unusable("at L3 the request is in the video, which alone would give the label")
    if result.seed in TRAIN_SEEDS and not is_for_training(result.family, result.seed):
        raise Unusable("its family is held out of training")
    if result.steps >= video.MAX_FRAMES:
        raise Unusable(_OVERLONG)


def examples_of(folder: RunFolder, result: Result, out: Path) -> list[Example]:
    """Play the episode's counterfactual, write both videos under `out`, and give the four examples."""
    episode = StoredEpisode(folder, result.job)
    steps, instance = episode.steps(), stage(get_task(result.task), result.seed)
    with closing(instance.world):
        if instance.fingerprint != result.fingerprint:
            raise Unusable("its instance has changed since the run")
        if any(step.slip for step in steps):
            raise Unusable("the oracle slipped in it")
        outcome, scrolls = episode.grading().outcome, folder.manifest.settings.coordinates
        changed, fault = find_counterfactual(instance, outcome, scrolls)
    played = _play(folder, result, changed)
    if len(played.steps) > video.MAX_FRAMES:
        raise Unusable(_OVERLONG)
    videos = list(video.screenshots(episode)), video.pictures_of(played.steps, played.screenshots)
    _require_choices_in_view(steps, videos[0])
    _require_choices_in_view(played.steps, videos[1])
    step = next(at for at, (a, b) in enumerate(zip_longest(steps, played.steps), 1) if a.action != b.action)
    if not changed_area(videos[0][step], videos[1][step]):
        raise Unusable("the first step in which its counterfactual differs leaves the same picture")
    own, other = (f"videos/{result.task}/{result.seed}-{letter}.mp4" for letter in "ab")
    for name, pictures in zip((own, other), videos, strict=True):
        content = video.encode(pictures, lossless=True)
        with writing(out):
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            replace_file(out / name, content)
    tested_in: DatasetSplit = "held-out" if instance.assignment.company.held_out else "seen"
    split = "train" if result.seed in TRAIN_SEEDS else tested_in
    example = partial(Example, task=result.task, seed=result.seed, company=result.company, split=split)
    return [
        example(kind="success", goal=instance.request, video=own),
        example(kind="changed goal", goal=changed.request, video=own, fault=CONVERSE[fault], step=step),
        example(kind="faulty run", goal=instance.request, video=other, fault=fault, step=step),
        example(kind="success", goal=changed.request, video=other),
    ]


def _play(folder: RunFolder, result: Result, changed: Instance) -> Trace:
    """The oracle is given the original goal in the browser, and works from the changed brief."""
    settings = folder.manifest.settings.model_copy(update={"mistakes": 0})

    def misled(assignment: Assignment, observation: Observation, act: Act) -> None:
        player_for("oracle", settings)(replace(assignment, brief=changed.assignment.brief), observation, act)

    played = record(misled, by_cues, settings, result.job)
    if played.result.error:  # the direct desk did this work, so the oracle has no excuse
        raise RuntimeError(played.result.cause)
    if played.result.success or not grade(changed.expectation, played.grading.outcome).success:
        raise Unusable("its counterfactual cannot be played in the browser")
    return played


def _require_choices_in_view(steps: Sequence[Step], pictures: Sequence[Image.Image]) -> None:
    """A click or a fill scrolls to its control, and a choice in a select does not."""
    for step, (before, after) in zip(steps, pairwise(pictures), strict=False):
        if (step.action or "").startswith("select_option") and not changed_area(before, after):
            raise Unusable("an option is chosen off the screen in it")
