"""Requests that are granted, but not as they ask."""

from compbench.authoring import Finding, ago, clue, in_full, twist
from compbench.domains.access.tables import ACCESS, GRANTED, PRIVILEGED, SENSITIVE

from ..claims import Adjusts, Cap, Least, Shortened
from ..days import beside, closing
from ..people import CONTRACTOR
from ..request import Request


@twist("until tier conflict", kind=ACCESS, source="limit")
def privileged_for_too_long(file: Request, applies: bool) -> Finding:
    """A Privileged group is wanted for a little longer than the limit. Near miss: a little less."""
    file.classify(PRIVILEGED)
    file.until = beside(file.rules.privileged, applies, file.dice)
    return Adjusts().shown_by(clue(file.group, "tier"), clue(file.record, "until"))


@twist("until employment", kind=ACCESS)
def contract_ends_first(file: Request, applies: bool) -> Finding:
    """A contractor asks for longer than their contract. Near miss: the contract is the longer."""
    file.for_long(open_ended=False)
    file.person.employ(CONTRACTOR, closing(file.dice, 60, 100) if applies else closing(file.dice, 195, 240))
    return Adjusts().shown_by(clue(file.person.user, "contract_end"))


@twist("until employment", kind=ACCESS, source="mail")
def contract_cut_short(file: Request, applies: bool) -> Finding:
    """The HR partner has written that the contract ends early. Near miss: a namesake's does."""
    file.person.employ(CONTRACTOR)
    file.for_long()
    (other := file.person.namesake()).employ(CONTRACTOR)
    day, whose = closing(file.dice, 20, 90), file.person if applies else other
    facts = {"person": whose, "department": whose.department, "day": in_full(day)}
    return Shortened(day).shown_by(file.mail("contract_cut", file.office.partner, **facts))


@twist("until approval condition", kind=ACCESS, source="mail")
def approved_only_until(file: Request, applies: bool) -> Finding:
    """The manager's mail sets a last day. Near miss: the request ends before that day anyway."""
    file.for_long(open_ended=False)
    day = closing(file.dice, 20, 90) if applies else closing(file.dice, 195, 240)
    return Cap(day).shown_by(file.reply(None, "only_until", file.person.manager, day=in_full(day)))


@twist(
    "approval condition tier nesting eligibility clearance offered held conflict", kind=ACCESS, source="mail"
)
def approved_for_a_lesser_group(file: Request, applies: bool) -> Finding:
    """The owner's mail allows only a lesser group. Near miss: it is about someone else's request."""
    file.classify(SENSITIVE)
    facts: dict[str, object] = {"other": file.least}
    if not applies:
        wanted = {"group": file.group, "application": file.application.record}
        facts |= file.closed_case(other := file.colleague(), **wanted, state=GRANTED)
        other.hold(file.least, created=ago(1), request=facts["case"])
    return Least().shown_by(file.reply(None, "lesser", file.owner, 1, **facts))
