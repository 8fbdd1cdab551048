"""Movers, and what they may and may not take with them."""

from datetime import timedelta

from compbench.authoring import Drafted, Finding, clue, in_full, twist
from compbench.domains.access.tables import MOVER, PRIVILEGED, SENSITIVE, STANDARD

from ..change import Change
from ..claims import Adjusts, Ends
from ..days import ahead, beside
from ..trades import LEAST, MOST
from .conflicts import giving, rivals


def of_the_old_job(file: Change) -> Drafted:
    """The new manager has not confirmed it."""
    file.person.hold(group := file.other_application(file.person.trade).group())
    return group


@twist("leftovers", kind=MOVER)
def old_departments_access(file: Change, applies: bool) -> Finding:
    """A group to be kept is nested in one for the old department. Near miss: in one for everybody."""
    application = file.other_application(file.person.trade)
    top = application.base(department=file.person.department if applies else None)
    file.would_keep(application.group(LEAST, parent=top), allowed=not applies)
    return Adjusts().shown_by(clue(top, "department"))


@twist("leftovers", kind=MOVER)
def not_confirmed_by_the_new_manager(file: Change, applies: bool) -> Finding:
    """They hold a group that is open to all, and that the form does not keep. Near miss: it does."""
    held = file.person.hold(group := file.person.common_group())
    (file.loses if applies else file.form.kept).append(group)
    return Adjusts().shown_by(clue(held, "group"))


@twist("tier", kind=MOVER, held_out=True)
def privileged_does_not_move(file: Change, applies: bool) -> Finding | None:
    """A group to be kept is Privileged. Near miss: Sensitive."""
    application = file.other_application(file.person.trade)
    group = application.group(MOST if applies else None, tier=PRIVILEGED if applies else SENSITIVE)
    file.would_keep(group, not (applies and file.rules.privileged_go), expiry=ahead(file.dice, 5, 18))
    return Adjusts().shown_by(clue(group, "tier")) if file.rules.privileged_go else None


@twist("conflict", kind=MOVER)
def new_job_conflicts(file: Change, applies: bool) -> Finding:
    """A group to be kept conflicts with one that the form gives. Near miss: unrelated duties."""
    one, other = rivals(file, in_force=applies)
    (new, _), (old, shown) = giving(file, one, False, STANDARD), giving(file, other, True)
    file.wants(new)
    file.would_keep(old, allowed=not applies)
    return Adjusts().shown_by(shown)


@twist("form", kind=MOVER, held_out=True)
def form_asks_for_a_licence(file: Change, applies: bool) -> Finding:
    """A group on the form is in an application that is licensed per person. Near miss: by site."""
    group = (application := file.other_application()).group(department=file.department)
    if applies:
        application.fill(group, 3)
        application.ration(2)
        application.round_off(group)
    file.wants_instead(group, allowed=not applies)
    return Adjusts().shown_by(clue(application.record, "licensing"))


@twist("handover date", kind=MOVER, source="limit")
def handover_too_long(file: Change, applies: bool) -> Finding:
    """The new manager asks for a little longer a handover than is allowed. Near miss: a little less."""
    group, asked = of_the_old_job(file), beside(file.rules.handover, applies, file.dice, file.day)
    file.keeps.append((group, file.day + timedelta(file.rules.handover) if applies else asked))
    return Adjusts().shown_by(file.mail("handover", file.manager, other=group, day=in_full(asked)))


@twist("handover date", kind=MOVER, source="mail")
def handover_asked_by_the_old_manager(file: Change, applies: bool) -> Finding:
    """It is the old manager who asks for a handover. Near miss: the new one."""
    group, asked = of_the_old_job(file), ahead(file.dice, 2, 4)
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
    return Ends().shown_by(file.date_mailed(sender, day))
