"""How a careful clerk works a shift: the policy first, and then the mail before each case."""

import re
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter

from compbench.grading.decisions import Decision
from compbench.task.shifts.desk import Publication, ShiftDesk
from compbench.task.shifts.role import Role
from compbench.world.records import Record
from compbench.world.world import TimedOut

_ARTICLE = re.compile(r"\bKB\d{7}\b")


def work(role: Role, desk: ShiftDesk, pick: Callable[[Sequence[Record]], Record] = itemgetter(0)) -> None:
    study(role, desk)
    second_looks, noted = desk.second_looks, 0
    while True:
        desk.keep_instructions(role.phrasebook, news := desk.read_new_mail())
        for message in news:
            _follow(desk, message.passages)
            second_looks += role.reopened_by(desk, message)
        if (known := len(desk.policy) + len(desk.instructions)) > noted:
            noted = known
            desk.conclude(str(role.rules(desk)), lasting=True)
        if not (cases := second_looks or desk.queue(role.queue(desk.clerk))):
            if desk.wait():
                continue
            return
        case = second_looks.pop() if second_looks else pick(cases)
        second_looks += _carry_out(role, desk, case, role.course(role.decide(desk, case)))


def study(role: Role, desk: ShiftDesk) -> None:
    """Read the handbook, and all that it leads to."""
    _keep(desk, desk.find_article(role.handbook))


def _keep(desk: ShiftDesk, article: Publication) -> None:
    desk.policy[article.name] = article
    if not article.retired:
        _follow(desk, article.passages)


def _follow(desk: ShiftDesk, passages: Iterable[str]) -> None:
    for number in _ARTICLE.findall(" ".join(passages)):
        if number not in desk.policy:
            _keep(desk, desk.read_article(number))


def _carry_out(role: Role, desk: ShiftDesk, case: Record, decisions: Sequence[Decision]) -> list[Record]:
    """Returns the cases that need another look, the most urgent last."""
    others = list[Record]()
    for decision in decisions:
        try:
            desk.act(case, decision.action, **{name: it for name, it in decision.arguments.items() if it})
        except TimedOut:
            desk.conclude(
                f"That timed out, but may have gone through. Look at {case} before doing anything more."
            )
            return [*others, *role.reopened_after(desk, case, decision), case]
        others += role.reopened_after(desk, case, decision)
    return [*others, case] if decisions and decisions[-1].action in role.parts else others
