"""Requests that cannot be granted to this person, or not yet."""

from compbench.authoring import Clue, Finding, clue, twist
from compbench.domains.access.actions import (
    EARLY,
    FROZEN,
    HELD,
    INELIGIBLE,
    REFUSED,
    UNAVAILABLE,
    UNCLEARED,
    WITHDRAWN,
)
from compbench.domains.access.tables import (
    ACCESS,
    ACTIVE,
    AWAITING,
    CLOSED,
    DECLINED,
    EMPLOYEES,
    ENDED,
    RETIRED,
    SENSITIVE,
)

from ..claims import Decline, Defer, Ends
from ..days import ahead, beside
from ..names import catalogue
from ..people import CONTRACTOR, EMPLOYEE, INTERN
from ..request import Request
from ..trades import COVER


@twist("eligibility employment", kind=ACCESS)
def employees_only(file: Request, applies: bool) -> Finding:
    """A contractor or an intern wants a group for employees. Near miss: an employee does."""
    file.group["open_to"] = EMPLOYEES
    file.person.employ(file.dice.choice((CONTRACTOR, INTERN)) if applies else EMPLOYEE)
    return Decline(INELIGIBLE).shown_by(
        clue(file.group, "open_to"), clue(file.person.user, "employment_type")
    )


@twist("eligibility nesting", kind=ACCESS)
def reserved_for_another_department(file: Request, applies: bool) -> Finding:
    """The group, or one that it is in, is for another department. Near miss: for the person's."""
    group = file.nest() if file.dice.chance(0.5) else file.group
    group["department"] = file.other_department() if applies else file.person.department
    return Decline(INELIGIBLE).shown_by(clue(group, "department"))


@twist("clearance", kind=ACCESS)
def training_lapsed(file: Request, applies: bool) -> Finding:
    """The training that the group needs has run out. Near miss: it has been renewed."""
    file.needs = file.group["clearance"] = file.dice.choice(catalogue()["clearances"][file.trade.department])
    lapsed = file.clearance(file.needs, valid=False)
    if not applies:
        file.clearance(file.needs)
    return Defer(UNCLEARED).shown_by(clue(file.group, "clearance"), clue(lapsed, "expiry"))


@twist("clearance nesting", kind=ACCESS, held_out=True)
def clearance_needed_by_nesting(file: Request, applies: bool) -> Finding:
    """A group that it is in needs a clearance, and the person has another. Near miss: they have that one."""
    file.needs, other = file.dice.sample(catalogue()["clearances"][file.trade.department], 2)
    file.clearance(other if applies else file.needs)
    return Defer(UNCLEARED).shown_by(clue(file.nest(clearance=file.needs), "clearance"))


@twist("service tier held conflict", kind=ACCESS, source="limit")
def too_new(file: Request, applies: bool) -> Finding | None:
    """The person has not quite served long enough for a Sensitive group. Near miss: they just have."""
    file.classify(SENSITIVE)
    file.person.started(beside(-(file.rules.probation or 90), not applies, file.dice))
    return Defer(EARLY).shown_by(clue(file.person.user, "start_date")) if file.rules.probation else None


@twist("offered", kind=ACCESS)
def group_retired(file: Request, applies: bool) -> Finding:
    """The group was retired after the request was raised. Near miss: another of the application's was."""
    (group := file.group if applies else file.application.group())["state"] = RETIRED
    file.was(group, "state", ACTIVE, file.office.colleagues[0], 1)
    file.note(group, "retired", file.office.colleagues[0], 1)
    return Decline(UNAVAILABLE).shown_by(clue(file.group, "state"))


@twist("freeze", kind=ACCESS)
def closed_by_a_note(file: Request, applies: bool) -> Finding:
    """The owner has closed the application to new access. Near miss: and has opened it again."""
    application = file.application.record
    closed = file.note(application, "closed", application["owner"], file.dice.randint(4, 9))
    file.note(application, "routine" if applies else "opened", application["owner"], file.dice.randint(1, 3))
    return Defer(FROZEN).shown_by(closed)


@twist("withdrawal", kind=ACCESS, source="mail")
def withdrawn_by_the_manager(file: Request, applies: bool) -> Finding:
    """The manager has withdrawn it by mail. Near miss: they withdrew a request for another group."""
    facts: dict[str, object] = {}
    if not applies:
        wanted = {"group": (group := file.other_group()), "application": group["application"]}
        facts = wanted | file.closed_case(file.person, **wanted, state=CLOSED, reason=WITHDRAWN)
    return Decline(WITHDRAWN).shown_by(file.reply(None, "withdrawn", file.person.manager, 1, **facts))


@twist("held licence tier until", kind=ACCESS)
def held_through_nesting(file: Request, applies: bool) -> Finding:
    """The person is in a group that is nested in the one they want. Near miss: they were."""
    file.for_long()
    inner = file.application.group(COVER, parent=file.group)
    file.person.hold(inner, **({} if applies else {"state": ENDED, "expiry": ahead(file.dice, -25, -8)}))
    return Decline(HELD).shown_by(clue(inner, "parent"))


@twist("licence held", kind=ACCESS)
def no_licence_free(file: Request, applies: bool) -> Finding:
    """Every licence is in use. Near miss: the person has one of them, through another group."""
    file.ration(0)
    file.person.hold(file.least, **({"state": ENDED, "expiry": ahead(file.dice, -25, -8)} if applies else {}))
    return Ends().shown_by(clue(file.application.record, "in_use"))


@twist("licence held approval tier nesting", kind=ACCESS, held_out=True)
def licence_spoken_for(file: Request, applies: bool) -> Finding:
    """A colleague's earlier request has the claim to the last licence. Near miss: it was declined."""
    file.ration(1)
    (other := file.another(same_group=True)).raised(file.dice.randint(7, 9))
    other.settle(manager := other.person.manager, False)
    other.approval(manager, "Requested" if applies else "Rejected")
    waiting, declined = {"state": AWAITING, "sent_to": manager}, {"state": DECLINED, "reason": REFUSED}
    other.record.update(waiting if applies else declined)
    other.write_up(late=True)
    return Ends().shown_by(clue(file.application.record, "in_use"), Clue(other.record, AWAITING))
