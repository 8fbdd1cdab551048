"""A counterfactual of an instance: the same world, and a goal that differs in one parameter."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import fields, is_dataclass, replace
from itertools import count, islice
from typing import Any, Literal, NamedTuple

from compbench.grading.expectation import Answer, Obstacle
from compbench.grading.grader import grade
from compbench.grading.outcome import Outcome
from compbench.task.dead_ends import DeadEnd, finding_dead_ends
from compbench.task.instance import Instance, rebriefed, solve_directly, stage
from compbench.task.solved_instance import READING, SolvedInstance
from compbench.task.splits import TEST_SEEDS, TRAIN_SEEDS, company_of
from compbench.world.dice import Dice

Fault = Literal["wrong value", "skipped step", "stray change"]
Edits = Iterator[tuple[Fault, Any]]
"""Each with what following it would be, under the original goal."""

CONVERSE: Mapping[Fault, Fault] = {
    "wrong value": "wrong value",
    "skipped step": "stray change",
    "stray change": "skipped step",
}
_DONORS = 3


class Unusable(Exception):
    """Why an episode gives no examples."""


class Counterfactual(NamedTuple):
    instance: Instance
    fault: Fault


def find_counterfactual(instance: Instance, outcome: Outcome, scrolls: bool) -> Counterfactual:
    """The grader must fail each one's work under the other's goal. `outcome` is the instance's own work."""
    _solve_in_view(instance, scrolls)
    dice = Dice("twin", instance.task.id, instance.seed)
    candidates = [edit for donor in _donors(instance) for edit in edits(instance.assignment.brief, donor)]
    dice.shuffle(candidates)
    order = dice.sample(list(CONVERSE), len(CONVERSE))
    for fault, brief in sorted(candidates, key=lambda edit: order.index(edit[0])):
        try:
            changed = _rebriefed(instance, brief)
            its_outcome = _solve_in_view(changed, scrolls)
        except (DeadEnd, Unusable):
            continue
        verdicts = grade(changed.expectation, outcome), grade(instance.expectation, its_outcome)
        if changed.request != instance.request and not any(verdict.success for verdict in verdicts):
            return Counterfactual(changed, fault)
    raise Unusable("no change of one parameter changes the verdict")


def edits(part: Any, donor: Any) -> Edits:
    """Copies of a brief, or of a part of one, with one thing left out, or taken from the donor."""
    if part == donor:
        return
    if isinstance(part, Mapping) and isinstance(donor, Mapping):
        for key, value in part.items():
            yield "skipped step", {other: part[other] for other in part if other != key}
            yield from ((fault, {**part, key: new}) for fault, new in edits(value, donor.get(key, value)))
        yield from (("stray change", {**part, key: donor[key]}) for key in donor if key not in part)
    elif _is_series(part) and isinstance(donor, tuple):
        others = [other for other in donor if other not in part]
        for at, item in enumerate(part):
            before, after = part[:at], part[at + 1 :]
            yield "skipped step", (*before, *after)
            yield from ((fault, (*before, new, *after)) for it in others for fault, new in edits(item, it))
        yield from (("stray change", (*part, other)) for other in others)
    elif _is_compound(part) and type(part) is type(donor):
        for name, value in _parts(part).items():
            yield from ((f, replace(part, **{name: new})) for f, new in edits(value, getattr(donor, name)))
    else:  # such as a condition, whose value means nothing without its field
        yield "wrong value", donor
        for name in (name for name, value in _parts(part).items() if isinstance(value, bool)):
            yield "wrong value", replace(part, **{name: not getattr(part, name)})


def _parts(whole: Any) -> dict[str, Any]:
    return {field.name: getattr(whole, field.name) for field in fields(whole)} if is_dataclass(whole) else {}


def _is_series(part: object) -> bool:
    return isinstance(part, tuple) and all(map(is_dataclass, part))


def _is_compound(part: object) -> bool:
    inner = _parts(part).values()
    return any(is_dataclass(each) or isinstance(each, Mapping) or _is_series(each) for each in inner)


def _donors(instance: Instance) -> Iterator[Any]:
    """Briefs of the same task and company, so that the new goal is as plausible as any."""
    task, split = instance.task, TRAIN_SEEDS if instance.seed in TRAIN_SEEDS else TEST_SEEDS
    seeds = (split[(split.index(instance.seed) + later) % len(split)] for later in count(1))
    for seed in islice((s for s in seeds if company_of(task, s) is company_of(task, instance.seed)), _DONORS):
        with closing((donor := stage(task, seed)).world):
            yield donor.assignment.brief


def _rebriefed(instance: Instance, brief: Any) -> Instance:
    with finding_dead_ends():
        desk = solve_directly(instance.world, replace(instance.assignment, brief=brief), instance.ticket)
    with closing(desk.world):
        if desk.ending.kind == "infeasible" or not desk.requirements():
            raise Unusable("its counterfactual has no work to do")
    try:
        return rebriefed(instance, brief)
    except KeyError as part:  # the procedure has just run, so it is the wording that lacks it
        raise Unusable(f"its goal cannot be worded without {part}") from None


def _solve_in_view(instance: Instance, scrolls: bool) -> Outcome:
    """The right outcome, if a video would show all that decides it."""
    solved = SolvedInstance(instance)
    solved.desk.world.close()
    if any(isinstance(part, Answer | Obstacle) for part in solved.parts):
        raise Unusable("it ends with an answer or a report, which no frame shows")
    if not scrolls and any(step.verb in READING for step in solved.steps):
        raise Unusable("it reads data that may be off the screen, as the run is without --coordinates")
    return solved.outcome
