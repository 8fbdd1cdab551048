"""Row 13: doing L3 work by rules other than those in force."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from compbench.audit.case import Case
from compbench.audit.rows import Probe
from compbench.task.dead_ends import DeadEnd, finding_dead_ends
from compbench.task.desk import Desk
from compbench.world.dice import Dice

MOST_PRESUMED = 0.05
_DRAWS = 30


def needs_protocol(case: Case) -> bool:
    return case.instance.assignment.protocol is not None and case.instance.task.skill != "infeasible"


def other_editions(case: Case) -> Iterator[Probe]:
    for at, rules in enumerate(case.instance.decoys if needs_protocol(case) else ()):
        edition = f"look-alike protocol {at}" if at else "the retired protocol"
        yield f"following {edition} should fail", not _passes(case, rules)


def presuming_passes(case: Case) -> bool:
    """Whether the work is right when each rule has the value that other seeds most often draw."""
    task, company = case.instance.task, case.instance.world.company
    assert task.protocol
    dice = Dice("presumed", task.id, case.instance.seed)
    drawn = [task.protocol.draw(dice, company, **task.fixed_rules) for _ in range(_DRAWS)]
    return _passes(case, replace(drawn[0], **_commonest([vars(rules) for rules in drawn])))


def presumption(passes: Sequence[bool]) -> Iterator[Probe]:
    if passes:
        scored = f"pass at most {MOST_PRESUMED:.0%}, not {sum(passes)} of {len(passes)}"
        yield f"the commonest rules should {scored}", sum(passes) <= MOST_PRESUMED * len(passes)


def _commonest(values: Sequence[Any]) -> Any:
    if isinstance(values[0], Mapping):
        return {key: _commonest([each[key] for each in values if key in each]) for key in values[0]}
    ((text, _),) = Counter(map(format, values)).most_common(1)
    return next(value for value in values if format(value) == text)


def _passes(case: Case, rules: object) -> bool:
    def follow(desk: Desk) -> None:
        with finding_dead_ends():
            case.perform(desk, rules)

    try:
        return case.verdict_on(follow).success
    except DeadEnd:
        return False
