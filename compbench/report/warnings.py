"""What a reader must know before trusting the figures."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from compbench.agents.prices import dollars
from compbench.report.format import BY_PAR
from compbench.report.grouping import complement
from compbench.report.runs import INSTANCE, Run, printable
from compbench.report.scores import shared_by_all
from compbench.report.shifts.warnings import warnings_about_shifts
from compbench.runs.format import Manifest, Settings
from compbench.runs.open_run import OTHERS
from compbench.runs.regrade import GRADER
from compbench.task.splits import TRAIN_SEEDS


def warnings_about(runs: Sequence[Run]) -> Iterator[str]:
    first = runs[0]
    for run in runs:
        yield from _about_one(run)
        yield from warnings_about_shifts(run)
    for run in runs[1:]:
        yield from _about_two(first, run)
    for one, other in combinations(runs, 2):
        if all(complement(a, b) and a.levels and b.levels for a, b in product(one.parts, other.parts)):
            yield (
                f"{one.label} and {other.label} are shown as two runs. If they are one, give their folders "
                "names that differ only by the level, such as clerk-l2 and clerk-l3."
            )
    for level in first.step_limits:
        if first.is_study and shared_by_all(level, runs).empty:
            yield (
                f"No instance of L{level} is in every run, so there is no shared success or time. "
                "Each agent's gap is on the instances that it shares with people."
            )


def _about_one(run: Run) -> Iterator[str]:
    if run.missing:
        missing = f"{run.missing:,} of its {len(run.episodes):,} episodes are missing"
        yield f"{run.label} is incomplete: {missing}, so its scores are ranges.{_remedy(run)}"
    if run.manifest.open_plan:
        yield f"{run.label} had no fixed plan, so its scores are over whichever episodes were asked for."
    for part in run.parts:
        name = printable(part.name)
        if (spare := len(part.folder.manifest.jobs) - len(part.episodes)) > 0 and run.is_study:
            yield f"{name} has links on which no scored task was begun. Their tasks are left out: {spare:,}."
        if part.superseded:
            yield f"{name} has several rows for an episode. The last counts; left out: {part.superseded:,}."
        if (others := part.folder.path / OTHERS).is_dir():
            yield f"{name} also has episodes with other settings, in the runs of {printable(str(others))}."
        staged = str(part.folder.manifest.benchmark_version)
        if (grader := part.folder.manifest.versions.get(GRADER, staged)) != staged:
            pair = f"played with benchmark version {staged} and regraded by {printable(grader)}"
            yield f"{name} was {pair}. Its scores compare only with runs of the same pair."
    if run.manifest.settings.is_unconfined:
        yield f"{run.label} ran with no sandbox, so its command could read the answers and alter the results."
    graded = run.episodes[~run.episodes.missing]
    if 0 < (unpriced := graded.cost.isna().sum()) < len(graded):
        lack = f"{unpriced:,} of its {len(graded):,} episodes with a verdict have no known cost"
        yield f"In {run.label}, {lack}. Its means of cost leave them out, and may be far off."
    if run.manifest.settings.indicator:
        yield f"In {run.label}, people were shown when a task was solved. Agents never are."
    if trained := (run.instances.seed >= TRAIN_SEEDS.start).sum():
        yield f"{run.label} has instances from the train split: {trained:,}."


def _remedy(run: Run) -> str:
    if run.manifest.open_plan:
        return " To play them, serve into the same folder, and ask for their tasks and seeds again."
    limit = run.manifest.settings.max_cost
    stop = f" It was to stop at a cost of {dollars(limit)}." if limit else ""
    return "" if run.is_study else f" Repeat the run's command to play them.{stop}"


def _time_limit(settings: Settings) -> str:
    more = f" plus {settings.timeout_per_par:,.0f} s for each step of par" * bool(settings.timeout_per_par)
    return f"{settings.timeout:,.0f} s{more}" if settings.timeout else "none"


def _ways_of_playing(one: Manifest, two: Manifest) -> Iterator[str]:
    """What sets two runs apart, where the difference might be put down to the agent or the model."""
    ours, theirs = one.settings, two.settings
    if ours.browser != theirs.browser:
        yield "count steps differently: in an own browser, they are the clicks and inputs that pages saw."
    if ours.model and theirs.model and ours.model.api != theirs.model.api:
        yield f"have different prompts and actions: those of --api {ours.model.api} and {theirs.model.api}."
    if one.agent == two.agent:
        first, second = ours.agent_arguments, theirs.agent_arguments
        if names := [name for name in first | second if first.get(name, ...) != second.get(name, ...)]:
            yield f"gave their agent different arguments: {printable(', '.join(names))}."
        if ours.command and theirs.command and ours.command.text != theirs.command.text:
            yield "have the same name, but ran different commands."


def _about_two(first: Run, other: Run) -> Iterator[str]:
    both = f"{first.label} and {other.label}"
    one, two = first.manifest.benchmark_version, other.manifest.benchmark_version
    if one != two:
        yield f"{both} have benchmark versions {one} and {two}, whose scores do not compare."
    settings = [run.manifest.settings for run in (first, other)]
    requesters = [each.requester.name if each.requester else "the default" for each in settings]
    if all(each.dialogue for each in settings) and requesters[0] != requesters[1]:
        yield f"{both} had different requesters: {printable(' and '.join(requesters))}."
    if not first.is_study:
        yield from (f"{both} {difference}" for difference in _ways_of_playing(first.manifest, other.manifest))
    if all(4 in run.settings for run in (first, other)):
        settings = [run.settings[4] for run in (first, other)]
    else:
        settings = [each.model_copy(update={"timeout_per_par": 0}) for each in settings]
    times = list(map(_time_limit, settings))
    if times[0] != times[1]:
        yield f"{both} have time limits of {' and '.join(times)}."
    for level, limit in first.step_limits.items():
        if (other_limit := other.step_limits.get(level, limit)) != limit and not first.is_study:
            yield f"{both} have step limits of {limit or BY_PAR} and {other_limit or BY_PAR} at L{level}."
    shared = first.instances.merge(other.instances, on=INSTANCE)
    here, there = (len(run.instances) - len(shared) for run in (first, other))
    if here or there:
        alone = f"{here:,} in the one alone and {there:,} in the other"
        yield f"{both} have different instances: {alone}. These are in no pair."
    if changed := len(shared) - len(first.same_with(other)):
        yield f"{both} staged a task and seed differently. Such instances are in no pair: {changed:,}."
