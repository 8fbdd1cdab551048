"""Faults that no outage explains, and that are not for the service's own group."""

from datetime import timedelta

from compbench.authoring import TODAY, Finding, ago, clue, in_full, twist
from compbench.domains.support.calls import KNOWN_ERROR

from ..fault import Fault
from ..implications import KnownError, Precedent, Repeat, Route
from ..wording import story
from .outages import CAUSE


@twist(CAUSE, kind="fault", source="limit")
def follows_a_change(call: Fault, applies: bool) -> Finding:
    """Another group changed the server just recently enough to be blamed. Near miss: a day earlier."""
    change = call.change(call.server, call.rules.suspect + (not applies))
    return Route(change["group"]).shown_by(clue(change, "day"))


@twist(CAUSE, kind="fault", held_out=True)
def change_on_the_network(call: Fault, applies: bool) -> Finding:
    """The caller's access point or switch was changed lately. Near miss: that was backed out."""
    item, days = call.dice.choice((call.access_point, call.switch)), call.rules.suspect
    state = "Implemented" if applies else call.dice.choice(("Backed out", "Cancelled"))
    change = call.change(item, call.dice.randint(days * 2 // 3, days), state)
    return Route(change["group"]).shown_by(clue(change, "state"))


@twist(CAUSE, kind="fault")
def known_error(call: Fault, applies: bool) -> Finding:
    """The service has a known error with this symptom. Near miss: with another symptom."""
    symptom = call.record["category"] if applies else call.other_category()
    summary, workaround = story(call.pen, f"known_error.{symptom}")
    about = {"summary": summary, "workaround": workaround, "category": symptom}
    problem = call.problem(call.service, KNOWN_ERROR, **about, created=ago(call.dice.randint(10, 90)))
    return KnownError().shown_by(clue(problem, "category"))


@twist(CAUSE, kind="fault")
def with_a_project(call: Fault, applies: bool) -> Finding:
    """A work note on the service gives its calls to a project for now. Near miss: that time has run out."""
    last = TODAY + timedelta(call.dice.randint(0, 18) if applies else -call.dice.randint(4, 14))
    group, owner = call.office.projects, call.office.head_of(call.service["group"])
    told = call.note(
        call.service, "project", owner, call.dice.randint(15, 30), group=group, day=in_full(last)
    )
    return Route(group).shown_by(told)


@twist("precedent", kind="fault")
def solved_elsewhere_last_time(call: Fault, applies: bool) -> Finding | None:
    """Another group closed the last such call. Near miss: the one that it closed had another symptom."""
    days = (call.rules.precedent or 90) - call.dice.randint(4, 20)
    call.closed_call(days + call.dice.randint(1, 3), call.service["group"])
    last = call.closed_call(days, call.solver, "" if applies else call.other_category())
    return Precedent(last["group"]).shown_by(clue(last, "group")) if call.rules.precedent else None


@twist("precedent", kind="fault", source="limit", held_out=True)
def old_precedent(call: Fault, applies: bool) -> Finding | None:
    """Another group closed such a call just recently enough to bind. Near miss: a little earlier."""
    margin = -call.dice.randint(0, 3) if applies else call.dice.randint(1, 4)
    last = call.closed_call((call.rules.precedent or 90) + margin, call.solver)
    return Precedent(last["group"]).shown_by(clue(last, "group")) if call.rules.precedent else None


@twist(f"{CAUSE} precedent network", kind="fault", companions=1)
def called_twice(call: Fault, applies: bool) -> Finding:
    """The caller has an earlier call in the queue about this service. Near miss: about another service."""
    first = call.companion("caller computer access_point switch" + " service server" * applies)
    sooner, later = sorted((first.opened, call.opened))
    first.record["created"], call.record["created"] = sooner - timedelta(minutes=20), later
    return Repeat(first.record).shown_by(clue(first.record, "caller"))


@twist(CAUSE, kind="fault", source="mail")
def password_given_away(call: Fault, applies: bool) -> Finding:
    """The caller mentions giving their password to a fake page. Near miss: they did not fall for it."""
    told = call.follow_up("password_given" if applies else "password_kept")
    return Route(call.office.security).shown_by(told)
