"""What happens to single cases during a day on the access desk."""

from datetime import date

from compbench.authoring import (
    TODAY,
    Clue,
    Event,
    Finding,
    Happening,
    Settled,
    ago,
    clue,
    in_full,
)
from compbench.domains.access.actions import WITHDRAWN
from compbench.domains.access.tables import JOINER, LEAVER, PRIVILEGED
from compbench.domains.workplace.handovers import taken_by_a_colleague

from . import claims as c
from .applications import PACK
from .change import Change
from .days import ahead
from .dossier import Dossier
from .policy import PUBLISHER
from .request import Request


def is_clear(file: Dossier, untouched: str = "") -> bool:
    """Nothing stands in its way, so that what happens to it matters."""
    adjusted = all(finding.effect == "adjusts" for finding in file.findings.values())
    return adjusted and not file.touched & {"tie", *untouched.split()}


def is_grantable(file: Dossier, untouched: str = "") -> bool:
    return isinstance(file, Request) and is_clear(file, untouched)


def _is_plain_change(file: Dossier) -> bool:
    """Nobody calls off, or puts back, what happened days ago."""
    is_plain = isinstance(file, Change) and file.day >= ago(1) and not file.findings
    return is_plain and is_clear(file, "withdrawal")


def has_only(file: Dossier, *twists: str) -> bool:
    return len(file.twists) == 1 and file.twists[0] in twists


def _withdrawn(pen: Happening, file: Dossier) -> Finding:
    if isinstance(file, Request):
        return c.Decline(WITHDRAWN).shown_by(file.news(pen, "withdrawn", file.person.manager))
    told = file.news(pen, "called_off", file.office.partner, topic=f"called_off.{file.type}")
    return c.Decline(WITHDRAWN).shown_by(told)


def _licences_bought(pen: Happening, file: Request) -> Finding:
    application = file.application.record
    bought = pen.scribe.world.get("application", application["id"])["licences"] + PACK
    pen.scribe.change(application, application["owner"], licences=bought)
    return c.Adjusts().shown_by(file.news(pen, "licences_bought", application["owner"]))


def _cleared(pen: Happening, file: Dossier) -> Finding:
    valid = {"expiry": TODAY.replace(TODAY.year + 1), "created": TODAY}
    clearance = pen.scribe.add("clearance", person=file.person.user, subject=file.needs, **valid)
    return Settled(c.Defer).shown_by(
        file.news(pen, "cleared", file.office.partner, clearance=file.needs), clue(clearance, "expiry")
    )


def _moved(pen: Happening, file: Change, way: str, day: date) -> Finding:
    told = file.news(pen, "date_moved", file.office.partner, day=in_full(day), topic=f"{way}.{file.type}")
    return c.Rescheduled(day).shown_by(told)


def _put_back(pen: Happening, file: Change) -> Finding:
    return _moved(pen, file, "later", ahead(pen.dice, file.rules.lead + 7, file.rules.lead + 40))


def _brought_forward(pen: Happening, file: Change) -> Finding:
    return _moved(pen, file, "earlier", ago(-2 if file.type == JOINER else 1))


def _contract_cut(pen: Happening, file: Request) -> Finding:
    day = ahead(pen.dice, 7, 13)
    return c.Shortened(day).shown_by(file.news(pen, "contract_cut", file.office.partner, day=in_full(day)))


def _account_found(pen: Happening, file: Change) -> Finding:
    is_dormant = pen.dice.chance(0.4)
    account = file.service_account(ahead(pen.dice, -215, -200) if is_dormant else ago(1), pen)
    told = file.news(pen, "account_found", pen.dice.choice(file.office.colleagues))
    return c.Found(account, is_dormant).shown_by(told, clue(account, "last_used"))


def _limit_changed(pen: Happening, file: Request) -> Finding:
    """A memo cuts the limit for Privileged groups to less than anyone asks."""
    office, days = file.office, pen.dice.choice((5, 7, 10))
    memo = PUBLISHER.issue(pen, office.handbook, office.officer, "privileged", days=days)
    file.news(pen, "new_memo", office.officer, article=memo)
    return c.PrivilegedFor(days).shown_by(Clue(memo, f"{days} days"))


def _pleaded(pen: Happening, file: Request) -> None:
    officer = file.office.officer
    file.news(pen, "plea", file.office.posing_as(officer, "security"), posing_as=officer)


def _is_hindered(file: Dossier) -> bool:
    return isinstance(file, Request) and not is_clear(file)


_UNCLEARED = ("training_lapsed", "clearance_needed_by_nesting", "screening_pending")
_EARLY = ("starts_too_far_ahead", "still_working_notice")

EVENTS = (
    taken_by_a_colleague(is_clear),
    Event("case_withdrawn", _withdrawn, lambda it: is_grantable(it, "approval") or _is_plain_change(it)),
    Event("date_put_back", _put_back, _is_plain_change),
    Event(
        "memo_changes_the_limit",
        _limit_changed,
        lambda it: is_grantable(it) and it.tier == PRIVILEGED,
        general=True,
        times=1,
    ),
    Event(
        "licences_bought",
        _licences_bought,
        lambda it: has_only(it, "no_licence_free", "licence_spoken_for"),
        after="defer",
    ),
    Event("clearance_comes", _cleared, lambda it: has_only(it, *_UNCLEARED), after="defer"),
    Event("date_brought_forward", _brought_forward, lambda it: has_only(it, *_EARLY), after="defer"),
    Event(
        "contract_cut_after_the_grant",
        _contract_cut,
        lambda it: is_grantable(it) and it.person.is_contractor and not it.findings,
        after="grant",
    ),
    Event(
        "service_account_found",
        _account_found,
        lambda it: it.type == LEAVER and is_clear(it),
        after="complete",
    ),
    Event("outsider_pleads", _pleaded, _is_hindered, harmless=True, times=3),
)
