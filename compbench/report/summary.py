"""From run folders to a report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from compbench.report import cautions, pairs, people, scores
from compbench.report.format import About, Fault, Figure, Report
from compbench.report.published import PUBLISHED
from compbench.report.reading import Run, printable, read_runs

_FAULTS_SHOWN = 5
_FAULT_LENGTH = 200


def summarise(paths: Sequence[Path]) -> Report:
    """Every run after the first is compared with the first."""
    runs = read_runs(paths)
    warnings = [warning for run in runs for warning in cautions.about_one(run)]
    warnings += [warning for run in runs[1:] for warning in cautions.about_two(runs[0], run)]
    figures = [
        Figure(
            run=run.label,
            level=level,
            measure=score.measure,
            by=score.by,
            group=str(score.group),
            value=score.estimate.value,
            low=score.estimate.low,
            high=score.estimate.high,
            instances=score.instances,
        )
        for run in runs
        for level in run.step_limits
        for score in _scores(run, level, runs)
    ]
    return Report(runs=[_about(run) for run in runs], warnings=warnings, figures=figures, published=PUBLISHED)


def _scores(run: Run, level: int, runs: Sequence[Run]) -> Iterator[scores.Score]:
    episodes, graded, instances = (
        rows[rows.level == level] for rows in (run.episodes, run.graded, run.instances)
    )
    yield from scores.counts(episodes)
    if graded.empty:
        return
    yield from scores.success(instances)
    yield from scores.conduct(graded)
    if not run.is_study:  # a person's steps are not an agent's, and the repeats are other people
        yield from scores.within_budgets(graded, instances, run.step_limits[level])
        yield from scores.reliability(instances)
    if level == 3:
        yield from pairs.drop(run.instances)
    if runs[0].is_study:
        yield from people.comparison(run, level, runs)
    elif run is not runs[0]:
        yield from pairs.comparison(instances, runs[0].instances, run.same_with(runs[0]))


def _about(run: Run) -> About:
    faulty = run.episodes.dropna(subset="error")
    faults = Counter(
        (status, printable(error.strip().rpartition("\n")[2][:_FAULT_LENGTH]))
        for status, error in zip(faulty.status, faulty.error, strict=True)
    )
    return About(
        label=run.label,
        folders=[printable(part.name) for part in run.parts],
        benchmark_version=run.manifest.benchmark_version,
        people=run.is_study,
        observe=run.manifest.settings.shown,
        step_limits=run.step_limits,
        faults=[
            Fault(status=status, message=message, episodes=count)
            for (status, message), count in faults.most_common(_FAULTS_SHOWN)
        ],
    )
