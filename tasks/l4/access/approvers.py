"""What approvers do unasked while a request is still to do. No mail tells of it, as in unannounced.py."""

from functools import partial

from compbench.authoring import TODAY, Clue, Drafted, Event, Finding, Happening, Settled, ago, clue, implied
from compbench.domains.access.actions import EXCEPTION

from . import claims as c
from .dossier import Dossier
from .events import has_only
from .request import Request
from .unannounced import note_on

_UNAPPROVED = (
    "never_answered",
    "approved_by_mail_only",
    "approved_by_the_former_manager",
    "approved_for_another_group",
)
_ANSWERS_TO_COME = ("manager_will_refuse", "yes_but_only_until", "yes_but_a_lesser_group")
_IN_CONFLICT = ("conflict_of_duties", "conflict_through_nesting")


def _approve(pen: Happening, file: Request, by: Drafted, purpose: str, note: str) -> Clue:
    about = {"subject": str(file.record), "purpose": purpose, "approver": by, "state": "Approved"}
    approval = pen.scribe.add("approval", **about, created=TODAY, answered=TODAY)
    note_on(pen, file, note, by)
    return clue(approval, "state")


def _approved_unasked(pen: Happening, file: Request) -> Finding:
    shown = _approve(pen, file, manager := file.person.manager, str(file.group), "approved_unasked")
    return c.Answer(manager["id"]).shown_by(shown)


def _reconsidered(pen: Happening, file: Request) -> Finding:
    return Settled(c.Decline).shown_by(
        _approve(pen, file, file.person.manager, str(file.group), "reconsidered")
    )


def _excepted(pen: Happening, file: Request) -> Finding:
    return Settled(c.Decline).shown_by(_approve(pen, file, file.office.officer, EXCEPTION, "exception"))


def _excepted_by_the_manager(pen: Happening, file: Request) -> None:
    """Only the security officer can."""
    _approve(pen, file, file.person.manager, EXCEPTION, "exception")


def _deputy(file: Dossier) -> Drafted:
    """In each department it is one team lead who covers for the others, and who is never away."""
    return file.office.managers[file.person.department["name"]][0]


def _called_away(pen: Happening, file: Request, in_days: int) -> Finding | None:
    """It is booked at short notice, from today or from a later day."""
    manager, deputy = file.person.manager, _deputy(file)
    covered = c.Covered(manager["id"], deputy["id"])
    if covered in implied(pen.general, c.Covered):
        return None
    period = {"user": manager, "created": TODAY, "starts": ago(-in_days), "ends": ago(-in_days - 2)}
    pen.scribe.add("absence", **period, reason=pen.dice.choice(("Annual leave", "Business travel")))
    delegation = pen.scribe.add("delegation", **period, deputy=deputy)
    return None if in_days else covered.shown_by(clue(delegation, "deputy"))


def _must_ask_a_team_lead(file: Dossier) -> bool:
    _, *leads = file.office.managers[file.person.department["name"]]
    return has_only(file, *_UNAPPROVED, *_ANSWERS_TO_COME) and any(it is file.person.manager for it in leads)


APPROVERS = (
    Event("approved_unasked", _approved_unasked, lambda it: has_only(it, *_UNAPPROVED)),
    Event("refusal_reversed", _reconsidered, lambda it: has_only(it, "approval_refused")),
    Event("exception_granted", _excepted, lambda it: has_only(it, *_IN_CONFLICT)),
    Event(
        "exception_without_authority",
        _excepted_by_the_manager,
        lambda it: has_only(it, *_IN_CONFLICT),
        harmless=True,
    ),
    Event(
        "manager_called_away", partial(_called_away, in_days=0), _must_ask_a_team_lead, general=True, times=4
    ),
    Event(
        "absence_booked_ahead",
        partial(_called_away, in_days=1),
        _must_ask_a_team_lead,
        harmless=True,
        times=2,
    ),
)
