"""Rows 15 and 19: how a family's instances differ from one another, and across the splits."""

from collections import Counter
from collections.abc import Iterator, Sequence

from compbench.audit.rows import Probe
from compbench.audit.sketch import Sketch
from compbench.task import splits
from compbench.world.company import companies

LEAST_DIFFERENT = 0.8
MOST_ALIKE = 0.2


def varied(sample: Sequence[Sketch]) -> Iterator[Probe]:
    size, different = len(sample), len({(each.request, each.result) for each in sample})
    wanted = f"at least {LEAST_DIFFERENT:.0%} of {size} seeds should differ, not {different}"
    yield wanted, different >= LEAST_DIFFERENT * size
    for result, count in Counter(each.answer or each.result for each in sample).most_common(1):
        most = max(1, int(MOST_ALIKE * size))
        yield f"{result[:70]!r} should be the result of at most {most} seeds, not {count}", count <= most


def kept_apart(family: str, trained: Sketch, tested: Sequence[Sketch]) -> Iterator[Probe]:
    twin = next((t for t in tested if (t.request, t.result) == (trained.request, trained.result)), None)
    yield f"it should not equal {twin and twin.task} seed {twin and twin.seed}", twin is None
    yield f"it should not be in the held-out {trained.company}", not companies()[trained.company].held_out
    if family in splits.HELD_OUT_FAMILIES:
        yield "a held-out family should not be for training", not splits.is_for_training(family, trained.seed)


def not_for_training(family: str, tested: Sequence[Sketch]) -> Iterator[Probe]:
    yield (
        "no test seed should be for training",
        not any(splits.is_for_training(family, t.seed) for t in tested),
    )
