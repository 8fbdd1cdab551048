"""The figures of a run's shifts, over all roles and sizes and for each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from compbench.report.figures import Score, figures_of, sample
from compbench.report.format import By, Figure, Measure
from compbench.report.intervals import Sample, by_instance, by_shift
from compbench.report.runs import INSTANCE, SHIFTS, Run, instances_of, printable
from compbench.report.scores import shared_by_all
from compbench.report.shifts.cases import OF_A_ROLE, Group, room
from compbench.report.shifts.horizon import ABOVE, BELOW, horizon

_CHARGE = 2
"""For a case that is not right, in shares of par. It is what the step limit allows for a case."""


def shift_figures(run: Run, runs: Sequence[Run]) -> Iterator[Figure]:
    if run.shifts.empty:
        return
    yield from _horizons(run)
    worst = list(_scores(run, runs, best=False))
    is_open = run.shifts.tally.isna().any() or run.shifts.harm.isna().any()
    yield from figures_of(run, SHIFTS, worst, _scores(run, runs, best=True) if is_open else worst)


def by_role(shifts: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """All of them, under an empty name, and then each role's."""
    yield "", shifts
    yield from ((printable(str(role)), its) for role, its in shifts.groupby("family"))


def by_size(shifts: pd.DataFrame) -> dict[int, Sample]:
    sizes = sorted(set(shifts.cases))
    return {size: sample(instances_of(shifts[shifts.cases == size])) for size in sizes}


def of_role(role: str, name: object) -> str:
    """A figure's group."""
    return f"{role}.{name}" if role else str(name)


def _horizons(run: Run) -> Iterator[Figure]:
    for (role, worst), (_, best) in zip(by_role(run.shifts), by_role(run.at(True).shifts), strict=True):
        found, least, most = horizon(samples := by_size(worst), by_size(best)), min(samples), max(samples)
        words = {BELOW: f"below {least:,}", ABOVE: f"above {most:,}"}
        ends = dict.fromkeys(words.get(end) or in_cases(end) for end in (found.at_least, found.at_most))
        is_settled = BELOW < found.at_least == found.at_most < ABOVE
        lower, upper = {BELOW: None, ABOVE: most}, {BELOW: least, ABOVE: None}
        yield Figure(
            run=run.label,
            level=SHIFTS,
            measure="horizon",
            by="role",
            group=role,
            value=found.at_least if is_settled else None,
            low=lower.get(found.low, found.low),
            high=upper.get(found.high, found.high),
            instances=worst.groupby(INSTANCE).ngroups,
            at_least=None if is_settled else lower.get(found.at_least, found.at_least),
            at_most=None if is_settled else upper.get(found.at_most, found.at_most),
            words=" to ".join(ends),
        )
        curve = [
            Score("fitted", rate, len(samples[size].scores), "size", of_role(role, size))
            for size, rate in found.fitted.items()
        ]
        yield from figures_of(run, SHIFTS, curve, curve)


def in_cases(size: float) -> str:
    return f"{size:,.0f}" if size >= 10 else f"{size:.2g}"


def _scores(run: Run, runs: Sequence[Run], best: bool) -> Iterator[Score]:
    shifts = _supposed(run.at(best).shifts, best, run.is_study)
    for role, its in by_role(shifts):
        yield from _filed("role", role, its)
        for size, members in its.groupby("cases"):
            yield from _filed("size", of_role(role, size), members)
        yield from _accuracies(role, its, best)
    if runs[0].is_study and len(runs) > 1 and len(shared := shifts.merge(shared_by_all(SHIFTS, runs))):
        for role, its in by_role(shared):
            yield from _filed("shared", role, its)


def _supposed(shifts: pd.DataFrame, best: bool, of_people: bool) -> pd.DataFrame:
    """With what is not known taken at its best or its worst, and with what is known of pace."""
    graded, otherwise = ~shifts.missing, shifts.cases * (not best)
    right = (shifts.progress * shifts.cases).round()
    harm = shifts.harm.fillna(otherwise).clip(upper=shifts.cases)
    over_par = shifts.steps / (float("nan") if of_people else shifts.par)  # par is in an agent's steps
    return shifts.assign(
        weight=1 / shifts.groupby(INSTANCE).task.transform("size"),
        right=right,
        wrong=(shifts.cases - right).fillna(otherwise),
        harm=harm,
        harmful=harm.clip(upper=1),
        pace=over_par + _CHARGE * (1 - shifts.progress),
        steps_over_par=over_par.where(graded & (shifts.success == 1)),
        tokens=shifts.prompt_tokens + shifts.completion_tokens,
    )


def _filed(by: By, group: str, shifts: pd.DataFrame) -> Iterator[Score]:
    return (replace(score, by=by, group=group) for score in (*_outcomes(shifts), *_pace(shifts)))


def _outcomes(shifts: pd.DataFrame) -> Iterator[Score]:
    repeats = shifts.groupby([*INSTANCE, "family"])
    means = repeats[["success", "harmful", "cases", "wrong", "harm"]].mean()
    means, instances = means.assign(repeats=repeats.size()).reset_index(), len(means)
    cases, graded = means.cases.to_numpy(), shifts[~shifts.missing]
    yield Score("success", by_instance(sample(means)), instances)
    yield Score("error_rate", by_shift(means.wrong.to_numpy(), cases), instances)
    yield Score("harm", by_instance(sample(means, "harmful")), instances)
    yield Score("harm_rate", by_shift(means.harm.to_numpy(), cases), instances)
    yield Score("cases", graded.cases.sum(), instances)
    yield Score("wrong_cases", graded.wrong.sum(), instances)
    if len(tallies := shifts.tally.dropna()):
        yield Score("undecided", sum(tally.undecided for tally in tallies), instances)


def _pace(shifts: pd.DataFrame) -> Iterator[Score]:
    """All that was spent counts, in failed shifts too, and only right cases count as work done."""
    graded = shifts[~shifts.missing]
    repeats = graded.groupby(INSTANCE)
    ratios: tuple[Measure, ...] = ("pace", "steps_over_par")
    for measure in ratios:
        if told := (means := repeats[measure].mean()).count():
            yield Score(measure, means.mean(), told)
    spent: dict[Measure, str] = {
        "tokens_per_case": "tokens",
        "cost_per_case": "cost",
        "seconds_per_case": "seconds",
    }
    for measure, column in spent.items():
        if graded.right.any() and graded[column].notna().all():
            yield Score(measure, repeats[column].mean().sum() / repeats.right.mean().sum(), repeats.ngroups)


def _accuracies(role: str, shifts: pd.DataFrame, best: bool) -> Iterator[Score]:
    """Any case of a shift that has no tally may be in any group that has room for it."""
    found, untold = defaultdict[Group, list[tuple[int, float, int, int]]](list), []
    rows = (shifts.groupby(INSTANCE).ngroup(), shifts.weight, shifts.tally, shifts.cases, shifts.wrong)
    for instance, weight, tally, size, wrong in zip(*rows, strict=True):
        if tally is None:
            untold.append((instance, weight, size, int(size - wrong if best else wrong)))
            continue
        for group, cases in tally.cases.items():
            if role or group[0] not in OF_A_ROLE:
                found[group].append((instance, weight, cases, tally.wrong[group]))
    for group, told in sorted(found.items()):
        may_be = ((instance, weight, min(room(group, size), most)) for instance, weight, size, most in untold)
        supposed = [(*shift, cases, 0 if best else cases) for *shift, cases in may_be if cases]
        owners, weights, cases, wrong = np.array([*told, *supposed]).T
        owners = np.unique(owners, return_inverse=True)[1]
        right, out_of = (np.bincount(owners, weights * it).astype(float) for it in (cases - wrong, cases))
        where = (int(owners.max()) + 1, group[0], of_role(role, printable(group[1])))
        yield Score("accuracy", by_shift(right, out_of), *where)
        yield Score("cases", cases[: len(told)].sum(), *where)
        yield Score("wrong_cases", wrong[: len(told)].sum(), *where)
