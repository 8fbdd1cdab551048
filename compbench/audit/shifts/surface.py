"""The check `surface`: whether a case's looks tell that it has a twist.

A ridge regression learns from some shifts and ranks the cases of the others. Its score is compared with those
that it gets when the twists are dealt again at random within each shift.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from compbench.audit.instance_under_test import Probe
from compbench.audit.shifts.shift_under_test import Shift
from compbench.grading.decisions import Case
from compbench.world.core_tables import ATTACHED, DOCUMENT, PAGE_BREAK
from compbench.world.tables import Field, Kind, Value
from compbench.world.world import World

Matrix = NDArray[np.float64]

DEALS = 999
"""A role fails if it beats them all, which one with no mark does once in a thousand."""
_FOLDS, _BINS, _RIDGE, _TINY = 5, 5, 30.0, 1e-12
_RAREST = 5
"""A word or a value that fewer cases have is no feature."""


@dataclass(frozen=True)
class Looks:
    """Of one case."""

    twisted: bool
    features: Mapping[str, float | str]
    words: frozenset[str]
    cue_words: frozenset[str]
    """Those that decide it, which a reader is meant to notice."""


def looks(shift: Shift) -> list[Looks]:
    world = shift.staged.world
    return [_looks(world, case, at) for at, case in enumerate(shift.cases)]


def _looks(world: World, case: Case, position: int) -> Looks:
    row, fields = world.named(case.table, case.name), world.tables[case.table].fields
    documents = world.attached(DOCUMENT.name, case.table, row["id"])
    prose = [row[name] or "" for name, field in fields.items() if field.kind is Kind.PARAGRAPH]
    text = "\n".join([*prose, *(each["content"] for each in documents)])
    features: dict[str, float | str] = {
        "position": position,
        "id": row["id"],
        **{f"field {name}": _feature(field, row[name]) for name, field in fields.items() if not field.serial},
        **{f"count of {kind}": len(world.attached(kind, case.table, row["id"])) for kind in ATTACHED},
        "layout": " ".join(each["layout"] for each in documents),
        "pages": text.count(PAGE_BREAK),
        "length": len(text),
        "lines": text.count("\n"),
        "word count": len(text.split()),
    }
    cues = " ".join(cue.text for cue in case.cues if cue.record == case.name)
    return Looks(bool(case.twists), features, _words(text), _words(cues))


def _feature(field: Field, value: Value) -> float | str:
    if value is None:
        return ""
    if field.kind in (Kind.DATE, Kind.MOMENT):
        return (datetime.fromisoformat(str(value)) - datetime.min).total_seconds()
    if field.kind in (Kind.TEXT, Kind.PARAGRAPH):
        return len(str(value))
    return value if field.kind is not Kind.BOOLEAN else str(value)


def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W\d]{2,}", text.casefold()))


def tells_nothing(sample: Sequence[Sequence[Looks]]) -> Iterator[Probe]:
    """Each feature is also tried alone, lest others drown it. All must stay below the best score by luck."""
    if len(sample) < 2:
        return
    cases = [case for shift in sample for case in shift]
    folds = np.array([at % _FOLDS for at, shift in enumerate(sample) for _ in shift])
    scores = _scores(dict(_columns(cases)), _labels(sample), folds)
    by_luck = np.max([its[1:] for its in scores.values()])
    for name, its in scores.items():
        wanted = f"a classifier on {name} should find the twisted cases no better than luck"
        yield (
            f"{wanted}, which gives a correlation of {by_luck:.2f}, but it has {its[0]:.2f}",
            its[0] <= by_luck,
        )


def _labels(sample: Sequence[Sequence[Looks]]) -> Matrix:
    """A row for each case, less its shift's mean. The first column is the truth, and the others are deals."""
    dice, parts = np.random.default_rng(0), []
    for shift in sample:
        truth = np.array([[float(case.twisted)] for case in shift])
        parts.append(np.hstack([truth, dice.permuted(np.tile(truth, DEALS), axis=0)]) - truth.mean())
    return np.vstack(parts)


def _columns(cases: Sequence[Looks]) -> Iterator[tuple[str, Matrix]]:
    values = defaultdict[str, list[float | str]](list)
    for case in cases:
        for name, value in case.features.items():
            values[name].append(value)
    for name, its in values.items():
        numbers = [each for each in its if not isinstance(each, str)]
        edges = np.quantile(numbers, np.linspace(0, 1, _BINS + 1)[1:-1]) if numbers else np.empty(0)
        yield name, _marks([{it if isinstance(it, str) else f"<{np.searchsorted(edges, it)}"} for it in its])
    deciding = {word for case in cases for word in case.cue_words}
    yield "wording", _marks([set(case.words - deciding) for case in cases])


def _marks(cases: Sequence[set[str]]) -> Matrix:
    """A column for each mark that enough cases have."""
    counts = Counter(mark for marks in cases for mark in marks)
    common = sorted(mark for mark, count in counts.items() if count >= _RAREST)
    return np.array([[mark in marks for mark in common] for marks in cases], dtype=float)


def _scores(columns: Mapping[str, Matrix], labels: Matrix, folds: NDArray[np.int_]) -> dict[str, Matrix]:
    """By feature, for each column of labels, its correlation with what the other folds predict.

    All follows from each fold's sums of products, so the cases are gone through only once."""
    whole = np.hstack(list(columns.values()))
    whole -= whole.mean(axis=0)
    parts = [(whole[folds == fold], labels[folds == fold]) for fold in np.unique(folds)]
    squares, products = np.array([x.T @ x for x, _ in parts]), np.array([x.T @ y for x, y in parts])
    ends = pairwise([0, *accumulate(its.shape[1] for its in columns.values())])
    spans = {name: slice(*its) for name, its in zip(columns, ends, strict=True)} | {
        "all features": slice(None)
    }
    length = np.linalg.norm(labels, axis=0)

    def score(xx: Matrix, xy: Matrix) -> Matrix:
        weights = np.linalg.inv(xx.sum(axis=0) - xx + _RIDGE * np.eye(xx.shape[1])) @ (xy.sum(axis=0) - xy)
        agreement, spread = (weights * xy).sum(axis=(0, 1)), (weights * (xx @ weights)).sum(axis=(0, 1))
        return np.asarray(agreement / (np.sqrt(np.maximum(spread, _TINY)) * np.maximum(length, _TINY)))

    return {name: score(squares[:, span, span], products[:, span]) for name, span in spans.items()}
