"""The checks `variety` and `splits`: how a family's instances differ, and those of its two splits."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from string import Formatter

from compbench.audit.instance_under_test import Case, Probe
from compbench.grading.expectation import Answer, Obstacle, Write
from compbench.task import splits
from compbench.task.instance import Instance
from compbench.task.packs.graph import split_of
from compbench.task.registry import get_packed

LEAST_DIFFERENT = 0.8
MOST_ALIKE = 0.2


@dataclass(frozen=True)
class Content:
    """What tells an instance from another of its family."""

    name: str
    family: str
    seed: int
    held_out_company: str
    request: str
    """The facts and rules, without the phrasing around them."""
    result: str
    """What is expected, without the numbers that new records happen to get."""
    answer: str | None


def content(case: Case) -> Content:
    task, seed, company = case.instance.task, case.instance.seed, case.instance.world.company
    return Content(
        f"{task.id} seed {seed}",
        task.family,
        seed,
        held_out_company=company.key * company.held_out,
        request="\n".join(_facts(case.instance)),
        result="\n".join(_result(case)),
        answer=next((answer.value for answer in case.allowed(Answer)), None),
    )


def varied(sample: Sequence[Content]) -> Iterator[Probe]:
    size, different = len(sample), len({(each.request, each.result) for each in sample})
    wanted = f"at least {LEAST_DIFFERENT:.0%} of {size} seeds should differ, not {different}"
    yield wanted, different >= LEAST_DIFFERENT * size
    for result, count in Counter(each.answer or each.result for each in sample).most_common(1):
        most = max(1, int(MOST_ALIKE * size))
        yield f"{result[:70]!r} should be the result of at most {most} seeds, not {count}", count <= most


def kept_apart(family: Sequence[Content]) -> Iterator[Probe]:
    tested = [each for each in family if each.seed not in splits.TRAIN_SEEDS]
    usable = any(splits.is_for_training(each.family, each.seed) for each in tested)
    yield "no test seed should be for training", not usable
    twins = {(each.request, each.result): each.name for each in reversed(tested)}
    for each in (each for each in family if each.seed in splits.TRAIN_SEEDS):
        twin = twins.get((each.request, each.result))
        yield f"{each.name} should not equal {twin}", not twin
        yield f"{each.name} should not be in the held-out {each.held_out_company}", not each.held_out_company
        if each.family in splits.HELD_OUT_FAMILIES:
            usable = splits.is_for_training(each.family, each.seed)
            yield f"{each.name}, of a held-out family, should not be for training", not usable


def shape_in_its_split(case: Case) -> Iterator[Probe]:
    if task := get_packed(case.instance.task.id):
        split = "train" if task.seed in splits.TRAIN_SEEDS else "test"
        yield f"its shape should be one of the {split} split, as its seed is", split_of(task.graph) == split


def _facts(instance: Instance) -> Iterator[str]:
    task, facts = instance.task, vars(instance.assignment.brief)
    template = task.goals[0]
    if task.protocol:
        template = task.tickets[0].subject + task.tickets[0].description + task.protocol.article.body
    for _, name, style, _ in Formatter().parse(template):
        if name and re.split(r"[.\[]", name)[0] in facts:
            yield f"{{{name}:{style}}}".format_map(facts)


def _result(case: Case) -> Iterator[str]:
    for part in case.parts:
        if isinstance(part, Write) and part.deed == "insert":
            yield repr(sorted((name, text) for name, text in part.values.items() if isinstance(text, str)))
        elif isinstance(part, Obstacle):
            yield part.names[0]
        elif not (isinstance(part, Write) and part.table == "ticket"):
            yield part.model_dump_json()
