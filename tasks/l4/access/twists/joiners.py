"""Joiners who are not to be set up yet, or not as the form has it."""

from compbench.authoring import Finding, ago, clue, twist
from compbench.domains.access.actions import UNCLEARED, WITHDRAWN
from compbench.domains.access.tables import DECLINED, EMPLOYEES, ENDED, JOINER, PENDING, SENSITIVE, STANDARD

from ..change import SCREENING, Change
from ..claims import Adjusts, Decline, Defer, Ends
from ..days import ahead, beside
from ..people import CONTRACTOR, EMPLOYEE


@twist("date", kind=JOINER, source="limit")
def starts_too_far_ahead(file: Change, applies: bool) -> Finding:
    """Their first day is a little further off than we work ahead. Near miss: a little less."""
    file.dated(beside(file.rules.lead, applies, file.dice))
    return Ends().shown_by(clue(file.record, "effective"))


@twist("date", kind=JOINER, source="mail")
def start_put_back(file: Change, applies: bool) -> Finding:
    """The HR partner has put their first day back by weeks. Near miss: to a day that is still near enough."""
    lead = file.rules.lead
    file.dated(ago(-1))
    file.day = ahead(file.dice, lead + 7, lead + 40) if applies else ahead(file.dice, 2, lead - 2)
    return Ends().shown_by(file.date_mailed(file.office.partner, file.day))


@twist("withdrawal", kind=JOINER, source="mail")
def offer_fell_through(file: Change, applies: bool) -> Finding:
    """The HR partner has called it off. Near miss: that of a namesake."""
    (other := file.person.namesake()).starts(day := ahead(file.dice, 20, 60))
    outcome = {"state": DECLINED, "reason": WITHDRAWN, "effective": day, "department": other.department}
    facts = {} if applies else file.closed_case(other, **outcome, raised_by=file.office.partner)
    told = file.reply(None, "called_off", file.office.partner, 1, **facts, topic=f"called_off.{JOINER}")
    return Decline(WITHDRAWN).shown_by(told)


@twist("clearance", kind=JOINER)
def screening_pending(file: Change, applies: bool) -> Finding | None:
    """Their background check has not come back. Near miss: a course is pending, and the check has passed."""
    file.needs, file.is_screened = SCREENING, not applies
    pending = file.clearance(SCREENING if applies else "Data protection training", state=PENDING)
    return Defer(UNCLEARED).shown_by(clue(pending, "state")) if file.rules.screening else None


@twist("form", kind=JOINER)
def form_asks_for_too_much(file: Change, applies: bool) -> Finding:
    """A group on the form is nested in a Sensitive one. Near miss: in a Standard one."""
    top = (application := file.other_application()).base(tier=SENSITIVE if applies else STANDARD)
    file.wants_instead(application.group(parent=top), allowed=not applies)
    return Adjusts().shown_by(clue(top, "tier"))


@twist("form employment", kind=JOINER)
def contractor_joins(file: Change, applies: bool) -> Finding:
    """A contractor's groups end with the contract, and one is closed to them. Near miss: an employee."""
    file.person.employ(CONTRACTOR if applies else EMPLOYEE)
    file.wants(group := file.other_group(open_to=EMPLOYEES), allowed=not applies)
    return Adjusts().shown_by(clue(group, "open_to"), clue(file.person.user, "contract_end"))


@twist("form", kind=JOINER)
def same_as_a_colleague(file: Change, applies: bool) -> Finding | None:
    """The colleague to copy also has Sensitive and temporary access. Near miss: only the form's groups."""
    model = file.colleague()
    file.form.model, theirs = model.user, model.settle_in()
    if not applies:
        file.form.groups, file.gets = list(theirs), list(theirs)
        return None
    model.hold(everyday := file.other_group())
    model.hold(sensitive := file.other_group(tier=SENSITIVE))
    model.hold(file.other_group(), expiry=ahead(file.dice, 10, 90))
    file.gets += [*theirs, everyday] * file.rules.copying
    return Adjusts().shown_by(clue(sensitive, "tier")) if file.rules.copying else None


@twist("leftovers", kind=JOINER, held_out=True)
def rehired_with_old_access(file: Change, applies: bool) -> Finding:
    """Their old account still has active memberships. Near miss: all of them have ended."""
    file.person.user["created"] = long_ago = ago(file.dice.randint(500, 900))
    file.form.is_rehire = True
    old = [file.other_group(tier=tier) for tier in file.dice.sample((STANDARD, STANDARD, SENSITIVE), 3)]
    count, ended = file.dice.randint(1, 2) * applies, {"state": ENDED, "expiry": ago(250)}
    left = [file.person.hold(group, created=long_ago, expiry=None) for group in old[:count]]
    for group in old[count:]:
        file.person.hold(group, created=long_ago, **ended)
    file.loses = old[:count]
    return Adjusts().shown_by(*(clue(it, "group") for it in left))
