"""Two goals and two videos, of which each video does one goal and fails the other.

As every goal and every video is in one right and one wrong example, neither alone says anything.
"""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from itertools import pairwise, zip_longest
from pathlib import Path

from PIL import Image

from compbench.agents.steps import Act, Observation
from compbench.env.pictures import changed_area
from compbench.env.requester import by_cues
from compbench.grading.grader import grade
from compbench.judge import video
from compbench.judge.dataset import Example, Portion
from compbench.judge.twins import CONVERSE, Twin, Unfit, find_twin
from compbench.runs.files import replace_file, writing
from compbench.runs.folder import RunFolder, StoredEpisode
from compbench.runs.format import Result, Step, Trace
from compbench.runs.play import player_for, record
from compbench.task.instance import Assignment, Instance, stage
from compbench.task.registry import get_task
from compbench.task.splits import TRAIN_SEEDS, is_for_training

_OVERLONG = f"it has over {video.MAX_FRAMES} frames"


def vet(result: Result) -> None:
    """What can be told from an episode's row."""
    if not result.success:
        raise Unfit("it failed, and its first error is not known")
    if result.level == 3:
        raise Unfit("at L3 the request is in the video, which alone would give the label")
    if result.seed in TRAIN_SEEDS and not is_for_training(result.family, result.seed):
        raise Unfit("its family is held out of training")
    if result.steps >= video.MAX_FRAMES:
        raise Unfit(_OVERLONG)


def quartet(folder: RunFolder, result: Result, out: Path) -> list[Example]:
    """Play the episode's twin, write both videos under `out`, and give the four examples."""
    episode = StoredEpisode(folder, result.job)
    steps, instance = episode.steps(), stage(get_task(result.task), result.seed)
    with closing(instance.world):
        if instance.fingerprint != result.fingerprint:
            raise Unfit("its instance has changed since the run")
        if any(step.slip for step in steps):
            raise Unfit("the oracle slipped in it")
        twin = find_twin(instance, episode.grading().outcome, folder.manifest.settings.coordinates)
    played = _play(folder, result, twin)
    if len(played.steps) > video.MAX_FRAMES:
        raise Unfit(_OVERLONG)
    films = video.screenshots(episode), video.pictures_of(played.steps, played.screenshots)
    for its_steps, film in zip((steps, played.steps), films, strict=True):
        _require_choices_in_view(its_steps, film)
    step = _first_difference(steps, played.steps, films)
    own, other = (f"videos/{result.task}/{result.seed}-{letter}.mp4" for letter in "ab")
    for name, pictures in zip((own, other), films, strict=True):
        content = video.encode(pictures, lossless=True)
        with writing(out):
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            replace_file(out / name, content)
    about = {"task": result.task, "seed": result.seed, "company": result.company, "split": _split(instance)}
    rows: list[dict[str, object]] = [
        {"kind": "success", "goal": instance.request, "video": own},
        {"kind": "changed goal", "goal": twin.instance.request, "video": own},
        {"kind": "faulty run", "goal": instance.request, "video": other},
        {"kind": "success", "goal": twin.instance.request, "video": other},
    ]
    rows[1] |= {"fault": CONVERSE[twin.fault], "step": step}
    rows[2] |= {"fault": twin.fault, "step": step}
    return [Example.model_validate(about | row) for row in rows]


def _play(folder: RunFolder, result: Result, twin: Twin) -> Trace:
    """The oracle is given the original goal in the browser, and works from the twin's brief."""
    settings = folder.manifest.settings.model_copy(update={"mistakes": 0})

    def misled(assignment: Assignment, observation: Observation, act: Act) -> None:
        brief = twin.instance.assignment.brief
        player_for("oracle", settings)(replace(assignment, brief=brief), observation, act)

    played = record(misled, by_cues, settings, result.job)
    if played.result.error:  # the direct desk did this work, so the oracle has no excuse
        raise RuntimeError(played.result.cause)
    if played.result.success or not grade(twin.instance.expectation, played.grading.outcome).success:
        raise Unfit("its twin cannot be played in the browser")
    return played


def _require_choices_in_view(steps: Sequence[Step], film: Sequence[Image.Image]) -> None:
    """A click or a fill scrolls to its control, and a choice in a select does not."""
    for step, (before, after) in zip(steps, pairwise(film), strict=False):
        if (step.action or "").startswith("select_option") and not changed_area(before, after):
            raise Unfit("an option is chosen off the screen in it")


def _first_difference(
    own: Sequence[Step], other: Sequence[Step], films: Sequence[Sequence[Image.Image]]
) -> int:
    """The first step that the two do differently. Its result must look different too."""
    step = next(at for at, (a, b) in enumerate(zip_longest(own, other), 1) if a.action != b.action)
    if not changed_area(*(film[step] for film in films)):
        raise Unfit("the first step in which its twin differs leaves the same picture")
    return step


def _split(instance: Instance) -> Portion:
    if instance.seed in TRAIN_SEEDS:
        return "train"
    return "held-out" if instance.assignment.company.held_out else "seen"
