"""What a reader must know before trusting the figures."""

from collections.abc import Iterator

from compbench.report.reading import INSTANCE, Run, printable
from compbench.runs.regrade import GRADER
from compbench.work.splits import TRAIN_SEEDS


def about_one(run: Run) -> Iterator[str]:
    for part in run.parts:
        name, played, planned = printable(part.name), len(part.episodes), len(part.folder.manifest.jobs)
        if played < planned and run.is_study:
            yield (
                f"{name} has {played:,} of {planned:,} tasks handed in. An abandoned task may be a hard "
                "one, and is in no rate: `compbench study status` counts those."
            )
        elif played < planned:
            yield f"{name} is unfinished: it has {played:,} of {planned:,} episodes."
        if part.superseded:
            yield f"{name} has several rows for an episode. The last counts; left out: {part.superseded:,}."
        staged = str(part.folder.manifest.benchmark_version)
        if (graded := part.folder.manifest.versions.get(GRADER, staged)) != staged:
            yield (
                f"{name} was played with benchmark version {staged} and regraded by {printable(graded)}. "
                "Its scores compare only with runs of the same pair."
            )
    if run.manifest.settings.indicator:
        yield f"In {run.label}, people were shown when a task was solved. Agents never are."
    if errors := len(run.episodes) - len(run.graded):
        yield f"{run.label} has episodes with no verdict, which are in no rate: {errors:,}."
    if trained := (run.instances.seed >= TRAIN_SEEDS.start).sum():
        yield f"{run.label} has instances from the train split: {trained:,}."


def about_two(first: Run, other: Run) -> Iterator[str]:
    both = f"{first.label} and {other.label}"
    one, two = first.manifest.benchmark_version, other.manifest.benchmark_version
    if one != two:
        yield f"{both} have benchmark versions {one} and {two}, whose scores do not compare."
    settings = [run.manifest.settings for run in (first, other)]
    requesters = [each.requester.name if each.requester else "the default" for each in settings]
    if all(each.dialogue for each in settings) and requesters[0] != requesters[1]:
        yield f"{both} had different requesters: {printable(' and '.join(requesters))}."
    for level, limit in first.step_limits.items():
        if (other_limit := other.step_limits.get(level, limit)) != limit and not first.is_study:
            yield f"{both} have step limits of {limit} and {other_limit} at L{level}."
    shared = first.instances.merge(other.instances, on=INSTANCE)
    here, there = (len(run.instances) - len(shared) for run in (first, other))
    if here or there:
        yield (
            f"{both} have verdicts for different instances: {here:,} in the one alone and {there:,} in "
            "the other. These are in no pair."
        )
    if changed := len(shared) - len(first.instances.merge(other.instances, on=first.same_with(other))):
        yield f"{both} staged a task and seed differently. Such instances are in no pair: {changed:,}."
