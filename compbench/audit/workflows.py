"""The checks `second-opinion`, `protocol` and `levels`, which concern L2 and L3 alone."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any

from compbench.audit.instance_under_test import Case, Probe
from compbench.grading.expectation import CLOSED, Write
from compbench.task.checks.second_opinion import disagreements, examples_of, failed_examples
from compbench.task.dead_ends import DeadEnd, finding_dead_ends
from compbench.task.desk import Desk
from compbench.task.instance import stage
from compbench.task.packs.checking import defects_of
from compbench.task.registry import get_packed, tasks
from compbench.world.dice import Dice

MOST_BY_COMMONEST_RULES = 0.05
_DRAWS = 30


def second_solver(case: Case) -> Iterator[Probe]:
    if packed := get_packed(case.instance.task.id):
        defects = map(str, defects_of(packed))
        yield _unopposed("the probe should get the planner's result from the prose", defects)
    elif case.instance.task.level > 1:  # an atomic task has no logic beyond its request
        yield _unopposed("the second solver should agree", disagreements(case.instance))


def worked_examples(case: Case) -> Iterator[Probe]:
    task = case.instance.task
    if task.level > 1 and task.only_seed is None:
        yield _unopposed(f"the {len(examples_of(task))} worked examples should hold", failed_examples(task))


def other_editions(case: Case) -> Iterator[Probe]:
    for at, rules in enumerate(case.instance.decoys if _needs_protocol(case) else ()):
        edition = f"look-alike protocol {at}" if at else "the retired protocol"
        yield f"following {edition} should fail", not _passes(case, rules)


def commonest_rules_pass(case: Case) -> bool | None:
    """Whether the work is right when each rule has the value that other seeds most often draw."""
    task, company = case.instance.task, case.instance.world.company
    if not (task.protocol and _needs_protocol(case) and task.only_seed is None):
        return None
    dice = Dice("presumed", task.id, case.instance.seed)
    drawn = [task.protocol.draw(dice, company, **task.fixed_rules) for _ in range(_DRAWS)]
    return _passes(case, replace(drawn[0], **_commonest([vars(rules) for rules in drawn])))


def commonest_rules_fail(family: Sequence[bool | None]) -> Iterator[Probe]:
    if passes := [each for each in family if each is not None]:
        scored = f"pass at most {MOST_BY_COMMONEST_RULES:.0%}, not {sum(passes)} of {len(passes)}"
        yield f"the commonest rules should {scored}", sum(passes) <= MOST_BY_COMMONEST_RULES * len(passes)


def same_work(case: Case) -> Iterator[Probe]:
    task = case.instance.task
    if task.level == 1 or not (twin := tasks().get(f"l{5 - task.level}.{task.family}.{task.variant}")):
        return
    with closing((other := stage(twin, case.instance.seed)).world):
        explicit, ticketed = sorted((case.instance, other), key=lambda each: each.task.level)
        yield "both levels should have one world", explicit.world.store.digest == ticketed.world.store.digest
    work = list(ticketed.expectation.requirements)
    if ticketed.ticket and ticketed.task.skill != "infeasible":
        ticket = ("ticket", ticketed.ticket.name)
        closings = [each for each in work if isinstance(each, Write) and (each.table, each.name) == ticket]
        yield "L3 should close its ticket", [each.values for each in closings] == [{"state": CLOSED}]
        work = [each for each in work if each not in closings]
    yield "both levels should expect the same work", list(explicit.expectation.requirements) == work


def _unopposed(wanted: str, objections: Iterable[str]) -> Probe:
    raised = " ".join(objections)
    return f"{wanted}. {raised}", not raised


def _needs_protocol(case: Case) -> bool:
    return case.instance.assignment.protocol is not None and case.instance.task.skill != "infeasible"


def _commonest(values: Sequence[Any]) -> Any:
    if isinstance(values[0], Mapping):
        return {key: _commonest([each[key] for each in values if key in each]) for key in values[0]}
    ((text, _),) = Counter(map(format, values)).most_common(1)
    return next(value for value in values if format(value) == text)


def _passes(case: Case, rules: object) -> bool:
    def follow(desk: Desk) -> None:
        with finding_dead_ends():
            case.perform(desk, rules)

    with suppress(DeadEnd):
        return case.verdict_on(follow).success
    return False
