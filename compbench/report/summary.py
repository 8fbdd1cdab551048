"""From run folders to a report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from compbench.report.costs import frontiers
from compbench.report.figures import figures_of
from compbench.report.format import About, Fault, Figure, Report
from compbench.report.grouping import read_runs
from compbench.report.runs import SHIFTS, Run, printable
from compbench.report.scores import scores
from compbench.report.shifts.scores import shift_figures
from compbench.report.warnings import warnings_about

_FAULTS_SHOWN = 5
_FAULT_LENGTH = 200


def summarise(paths: Sequence[Path], prices: Sequence[str] = ()) -> Report:
    """Every run after the first is compared with the first."""
    runs = read_runs(paths, prices)
    figures = [figure for run in runs for level in run.step_limits for figure in _figures(run, level, runs)]
    return Report(
        runs=[_about(run) for run in runs],
        warnings=list(warnings_about(runs)),
        figures=figures,
        frontier=frontiers(figures),
    )


def _figures(run: Run, level: int, runs: Sequence[Run]) -> Iterator[Figure]:
    worst = list(scores(run, level, runs, best=False))
    best = scores(run, level, runs, best=True) if run.missing or runs[0].missing else worst
    yield from figures_of(run, level, worst, best)
    if level == SHIFTS:
        yield from shift_figures(run, runs)


def _about(run: Run) -> About:
    faulty = run.episodes.dropna(subset="error")
    faults = Counter(zip(faulty.status, (printable(it[:_FAULT_LENGTH]) for it in faulty.cause), strict=True))
    commonest = faults.most_common(_FAULTS_SHOWN)
    spent = [part.spent for part in run.parts]
    known = sum(it.known for it in spent) if any(it.priced for it in spent) else None
    return About(
        label=run.label,
        folders=[printable(part.name) for part in run.parts],
        benchmark_version=run.manifest.benchmark_version,
        people=run.is_study,
        observe=run.manifest.settings.shown,
        step_limits=run.step_limits,
        spent=None if any(it.unpriced for it in spent) else known,
        spent_at_least=known,
        priced_by=list(dict.fromkeys(source for part in run.parts for source in part.priced_by)),
        faults=[Fault(status=status, message=text, episodes=count) for (status, text), count in commonest],
    )
