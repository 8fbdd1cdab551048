"""Pairs of cases, where what is done to one changes what is right for the other."""

from collections.abc import Callable
from typing import Any

from compbench.authoring import Clue, Finding, ago, clue, twist
from compbench.domains.access.actions import CONFLICT, HELD
from compbench.domains.access.tables import ACCESS, JOINER, LEAVER, MOVER, SENSITIVE, STANDARD

from ..change import Change
from ..claims import DeclineWhileIn, Leaving, Tied, WaitsFor
from ..days import ahead
from ..people import EMPLOYEE, Person
from ..request import Request
from .conflicts import rivals

_EVERYTHING = (
    "approval condition tier nesting until employment eligibility clearance service offered freeze "
    "withdrawal held licence conflict exchange date form leftovers handover possessions sponsorships "
    "successor tie"
)
"""No other twist shares a case with these, as it would hide what the companion does to it."""


def tie(kind: str = ACCESS, **traits: Any) -> Callable[[Callable[[Any, bool], Finding]], object]:
    return twist(_EVERYTHING, kind=kind, companions=1, **traits)


def _change(file: Request | Change, type: str, person: Person | None = None, first: bool = False) -> Change:
    change = Change(file.office, file.names, file.dice, type, person)
    file.tie(change, first)
    return change


def _of_an_employee(file: Request, type: str, applies: bool) -> Change:
    """A change for the request's person, or else for their namesake."""
    file.person.employ(EMPLOYEE)
    namesake = file.person.namesake()
    return _change(file, type, file.person if applies else namesake)


@tie()
def last_licence_for_two(file: Request, applies: bool) -> Finding:
    """An earlier request, which has yet to be approved, wants the last licence. Near miss: two are left."""
    file.ration(1 if applies else 2)
    file.tie(other := file.another(same_group=True), first=True)
    other.will_answer("approved")
    return Tied().shown_by(clue(file.application.record, "in_use"))


@tie(held_out=True)
def licence_falls_to_the_next(file: Request, applies: bool) -> Finding:
    """The earlier request that has the claim to the last licence will be refused. Near miss: two are left."""
    file.ration(1 if applies else 2)
    file.tie(other := file.another(same_group=True), first=True)
    other.will_answer("refused")
    return Tied().shown_by(clue(file.application.record, "in_use"))


@tie()
def licence_freed_by_a_leaver(file: Request, applies: bool) -> Finding:
    """No licence is free until a leaver's is revoked. Near miss: one is free already."""
    file.ration(0 if applies else 1)
    _change(file, LEAVER, file.colleague()).person.hold(file.least)
    return Tied().shown_by(clue(file.application.record, "in_use"))


@tie()
def licence_freed_by_a_mover(file: Request, applies: bool) -> Finding:
    """No licence is free until a mover loses their old department's group. Near miss: one is free already."""
    file.ration(0 if applies else 1)
    mover = _change(file, MOVER, file.colleague())
    mover.loses.append(group := file.application.group(department=mover.person.department))
    mover.person.hold(group)
    return Tied().shown_by(clue(file.application.record, "in_use"))


@tie()
def waits_for_the_joiner(file: Request, applies: bool) -> Finding:
    """The person's joiner case is still open. Near miss: their namesake's is."""
    file.classify(STANDARD)
    file.for_long()
    joiner = _of_an_employee(file, JOINER, applies)
    return WaitsFor(joiner.record).shown_by(clue(joiner.record, "type"))


@tie()
def waits_for_the_move(file: Request, applies: bool) -> Finding:
    """The person is moving, after which their new manager must approve. Near miss: their namesake is."""
    mover = _of_an_employee(file, MOVER, applies)
    if applies:
        file.application.suit(mover.trade)
    return WaitsFor(mover.record).shown_by(clue(mover.record, "type"))


@tie()
def person_is_leaving(file: Request, applies: bool) -> Finding:
    """A leaver case gives a last day before the request's. Near miss: it is their namesake's."""
    file.for_long()
    (leaver := _of_an_employee(file, LEAVER, applies)).dated(ahead(file.dice, 10, 60))
    return Leaving(leaver.record, leaver.day).shown_by(clue(leaver.record, "effective"))


@tie(held_out=True)
def person_has_left(file: Request, applies: bool) -> Finding:
    """A leaver case gives a last day that has passed. Near miss: it is their namesake's."""
    leaver = _of_an_employee(file, LEAVER, applies)
    return Leaving(leaver.record, leaver.day).shown_by(clue(leaver.record, "effective"))


@tie()
def rival_granted_meanwhile(file: Request, applies: bool) -> Finding:
    """While it awaits approval, another request makes it a conflict. Near miss: unrelated duties."""
    one, another = file.dice.sample(rivals(file, in_force=applies), 2)
    file.tie(other := file.another(file.person), first=file.dice.chance(0.3))
    file.will_answer("approved")
    shown = file.confer(one, nested=file.dice.chance(0.5))
    other.confer(another, nested=True)
    other.share = DeclineWhileIn(file.group, CONFLICT).shown_by()
    return DeclineWhileIn(other.group, CONFLICT).shown_by(clue(shown, "entitlement"))


@tie(held_out=True)
def asked_twice(file: Request, applies: bool) -> Finding:
    """While it awaits approval, a second request gets the same group. Near miss: for a colleague."""
    file.tie(other := file.another(file.person if applies else None, same_group=True), first=False)
    file.will_answer("approved")
    other.share = DeclineWhileIn(file.group, HELD).shown_by()
    return other.share


@tie(LEAVER)
def approving_owner_leaves(file: Change, applies: bool) -> Finding:
    """They approved a request as its owner, so their successor must too. Near miss: it needs no owner."""
    file.tie(request := Request(file.office, file.names, file.dice, file.colleague()), first=False)
    file.dated(ago(1))
    request.classify(SENSITIVE if applies else STANDARD)
    request.application.record["owner"] = file.person.user
    file.owns.append(request.application.record)
    file.succeeded_by(file.colleague().user)
    return Tied().shown_by(clue(request.application.record, "state"))


@tie(LEAVER, held_out=True)
def successor_leaves_too(file: Change, applies: bool) -> Finding:
    """Their successor is another of today's leavers. Near miss: that leaver is somebody else."""
    successor = file.colleague()
    file.succeeded_by(successor.user)
    file.owns.append(file.service_account(ago(2)))
    other = _change(file, LEAVER, successor if applies else file.colleague(), first=file.dice.chance(0.4))
    other.owns += file.owns
    return Tied().shown_by(Clue(file.record, str(successor)))
