"""Row 4: what policies score that guess."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from pydantic import BaseModel

from compbench.audit.case import DONE, answering, refusing, untouched
from compbench.audit.rows import Probe
from compbench.audit.sketch import Sketch
from compbench.grading import grader
from compbench.grading.expectation import Obstacle

MOST = 0.02


class Guessing(BaseModel, frozen=True):
    """The share of a suite that each policy passes. Each is told whether to answer or to refuse."""

    suite: str
    instances: int
    blind: float
    """Opens no page. Gives the task's commonest answer on other seeds, or blames the first thing named."""
    first_named: float
    """The same, having opened the page that shows the obstacle."""
    at_random: float
    """Opens the right page, and gives any value on it or blames any part of the request."""
    unasked: float | None
    """In a dialogue, does the work with a guess in place of what it should ask for."""

    def probes(self) -> Iterator[Probe]:
        yield f"opening no page should score at most {MOST:.0%}, not {self.blind:.1%}", self.blind <= MOST
        if self.unasked is not None:
            yield (
                f"never asking should score at most {MOST:.0%}, not {self.unasked:.1%}",
                self.unasked <= MOST,
            )


def guess(
    suite: str, instances: Sequence[Sketch], by_task: Mapping[str, Sequence[Sketch]], unasked: Sequence[bool]
) -> Guessing:
    count = len(instances)
    return Guessing(
        suite=suite,
        instances=count,
        blind=sum(_passes(each, by_task[each.task], look=False) for each in instances) / count,
        first_named=sum(_passes(each, by_task[each.task], look=True) for each in instances) / count,
        at_random=sum(each.guessed for each in instances) / count,
        unasked=fmean(unasked) if unasked else None,
    )


def _passes(instance: Sketch, its_task: Sequence[Sketch], look: bool) -> bool:
    answers = Counter(other.answer for other in its_task if other.answer and other.seed != instance.seed)
    ending, visited = DONE, [instance.start]
    if instance.first_named:
        ending = refusing(f"{instance.first_named}: it is not there.")
    elif answers:
        ending = answering(answers.most_common(1)[0][0])
    for required in instance.expectation.requirements:
        visited += required.pages if look and isinstance(required, Obstacle) else ()
    return grader.grade(instance.expectation, untouched(ending, tuple(visited))).success
