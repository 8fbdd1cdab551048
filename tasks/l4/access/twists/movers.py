"""Movers, and what they may and may not take with them."""

from datetime import timedelta

from compbench.authoring import Drafted, Finding, clue, in_full, twist
from compbench.domains.access.tables import MOVER, PRIVILEGED, SENSITIVE, STANDARD

from ..applications import MOST
from ..change import Change
from ..claims import Adjusts, Ends
from ..days import ahead, beside
from .conflicts import giving, rivals


def _of_the_old_department(file: Change) -> Drafted:
    file.person.hold(group := file.other_group(department=file.person.department))
    return group


@twist("leftovers", kind=MOVER)
def old_departments_access(file: Change, applies: bool) -> Finding:
    """They hold a group that is nested in one for the old department. Near miss: in one for everybody."""
    application = file.other_application()
    top = application.group(department=file.person.department if applies else None)
    file.person.hold(group := application.group(parent=top))
    file.loses += [group] * applies
    return Adjusts().shown_by(clue(top, "department"))


@twist("tier", kind=MOVER, held_out=True)
def privileged_does_not_move(file: Change, applies: bool) -> Finding | None:
    """They hold a Privileged group. Near miss: a Sensitive one."""
    group = file.other_group(MOST, tier=PRIVILEGED if applies else SENSITIVE)
    file.person.hold(group, expiry=ahead(file.dice, 5, 18))
    file.loses += [group] * (applies and file.rules.privileged_go)
    return Adjusts().shown_by(clue(group, "tier")) if file.rules.privileged_go else None


@twist("conflict", kind=MOVER)
def new_job_conflicts(file: Change, applies: bool) -> Finding:
    """A group that they would keep conflicts with one on the form. Near miss: unrelated duties."""
    one, other = rivals(file.rules, file.dice, in_force=applies)
    (new, _), (old, shown) = giving(file, one, False, STANDARD), giving(file, other, True)
    file.wants(new)
    file.person.hold(old)
    file.loses += [old] * applies
    return Adjusts().shown_by(shown)


@twist("form", kind=MOVER, held_out=True)
def form_asks_for_a_licence(file: Change, applies: bool) -> Finding:
    """A group on the form is in an application that is licensed per person. Near miss: by site."""
    group = (application := file.other_application()).group(department=file.department)
    if applies:
        application.fill(group, 3)
        application.ration(2)
    file.wants_instead(group, allowed=not applies)
    return Adjusts().shown_by(clue(application.record, "licensing"))


@twist("handover date", kind=MOVER, source="limit")
def handover_too_long(file: Change, applies: bool) -> Finding:
    """The new manager asks for a little longer a handover than is allowed. Near miss: a little less."""
    group, asked = _of_the_old_department(file), beside(file.rules.handover, applies, file.dice, file.day)
    file.keeps.append((group, file.day + timedelta(file.rules.handover) if applies else asked))
    return Adjusts().shown_by(file.mail("handover", file.manager, other=group, day=in_full(asked)))


@twist("handover date", kind=MOVER, source="mail")
def handover_asked_by_the_old_manager(file: Change, applies: bool) -> Finding:
    """It is the old manager who asks for a handover. Near miss: the new one."""
    group, asked = _of_the_old_department(file), ahead(file.dice, 2, 4)
    if applies:
        file.loses.append(group)
    else:
        file.keeps.append((group, asked))
    sender = file.person.manager if applies else file.manager
    return Adjusts().shown_by(file.mail("handover", sender, other=group, day=in_full(asked)))


@twist("date", kind=MOVER, source="mail", held_out=True)
def move_put_back(file: Change, applies: bool) -> Finding:
    """The HR partner has put the move back. Near miss: it is only the old manager who says so."""
    day, sender = ahead(file.dice, 7, 40), file.office.partner if applies else file.person.manager
    file.day = day if applies else file.day
    return Ends().shown_by(file.reply(None, "date_moved", sender, day=in_full(day)))
