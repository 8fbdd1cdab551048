"""What a reader must know before trusting the figures of a run's shifts."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from compbench.report.runs import Run
from compbench.report.shifts.horizon import ABOVE, BELOW, horizon
from compbench.report.shifts.scores import by_role, by_size


def warnings_about_shifts(run: Run) -> Iterator[str]:
    if (shifts := run.shifts).empty:
        return
    if untold := (shifts.tally.isna() & ~shifts.missing).sum():
        yield (
            f"{run.label} has shifts with a row and no episode files: {untold:,}. It is not known which of "
            "their cases were wrong, so accuracy by twist, event and position may be a range."
        )
    if len({frozenset(its.cases) for role, its in by_role(shifts) if role}) > 1:
        yield f"{run.label} played its roles at different sizes, so its horizon over all roles may mislead."
    ends = zip(by_role(shifts), by_role(run.at(True).shifts), strict=True)
    if rising := [role for (role, worst), (_, best) in ends if role and _rises(worst) and _rises(best)]:
        yield (
            f"In {run.label}, success does not fall with size in {' or '.join(rising)}. "
            "The horizon there says only whether most shifts passed."
        )
    if odd := [role or "all roles" for role, its in by_role(shifts) if _is_belied(its)]:
        yield (
            f"In {run.label}, the horizon of {' and '.join(odd)} is beyond the sizes played, although the "
            "shifts of the nearest size suggest otherwise. They are too few to bend the curve."
        )


def _is_belied(shifts: pd.DataFrame) -> bool:
    if shifts.missing.any():
        return False
    found, rates = (
        horizon(samples := by_size(shifts), samples).at_least,
        shifts.groupby("cases").success.mean(),
    )
    return bool((found == ABOVE and rates.iloc[-1] < 0.5) or (found == BELOW and rates.iloc[0] > 0.5))


def _rises(shifts: pd.DataFrame) -> bool:
    return bool(((shifts.success - shifts.success.mean()) * np.log(shifts.cases)).sum() > 1e-9)
