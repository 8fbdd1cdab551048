"""Requests that would give one person two duties that are kept apart."""

from compbench.authoring import Clue, Drafted, Finding, clue, twist
from compbench.domains.access.actions import CONFLICT, EXCEPTION
from compbench.domains.access.tables import ACCESS, ENDED, SENSITIVE

from ..claims import Decline, Exchange
from ..days import ahead
from ..dossier import Dossier
from ..request import Request
from ..trades import COVER, Duty, trade_with, trades_of


def rivals(file: Dossier, in_force: bool = True) -> list[Duty]:
    """Two duties of the person's department that conflict, the lesser first, or else two that do not."""
    theirs = [it for it in trades_of(file.trade.department) if it.rivals]
    listed = file.dice.choice([it for it in theirs if it in file.rules.conflicts])
    unrelated = next(it for it in theirs if it is not listed)
    return [listed.rivals[0], (listed if in_force else unrelated).rivals[1]]


def giving(file: Dossier, duty: Duty, nested: bool, tier: str = SENSITIVE) -> tuple[Drafted, Clue]:
    """A group of another application that gives a duty, itself or by nesting, and what shows that it does."""
    top = (application := file.other_application(trade_with(duty))).group(duty, tier=tier)
    return application.group(COVER, parent=top) if nested else top, clue(top, "entitlement")


def _set_against(
    file: Request, in_force: bool = True, nested: str = "", **membership: object
) -> tuple[Drafted, list[Clue]]:
    """Returns the group that the person holds. `nested` is the side whose duty comes by nesting."""
    wanted, held = file.dice.sample(rivals(file, in_force), 2)
    group, shown = giving(file, held, nested == "held")
    file.person.hold(group, **membership)
    return group, [shown, clue(file.confer(wanted, nested == "wanted"), "entitlement")]


@twist("tier conflict", kind=ACCESS)
def conflict_of_duties(file: Request, applies: bool) -> Finding:
    """The person holds the rival entitlement. Near miss: one from another pair."""
    _, clues = _set_against(file, in_force=applies)
    return Decline(CONFLICT).shown_by(*clues)


@twist("tier conflict nesting", kind=ACCESS)
def conflict_through_nesting(file: Request, applies: bool) -> Finding:
    """One of the two entitlements comes by nesting. Near miss: the other membership has ended."""
    ended = {} if applies else {"state": ENDED, "expiry": ahead(file.dice, -25, -8)}
    group, clues = _set_against(file, True, file.dice.choice(("held", "wanted")), **ended)
    file.former_rival = None if applies else group
    return Decline(CONFLICT).shown_by(*clues)


@twist("tier conflict approval", kind=ACCESS, held_out=True)
def exception_by_the_wrong_person(file: Request, applies: bool) -> Finding:
    """The manager has approved an exception to a conflict. Near miss: the security officer has."""
    _, clues = _set_against(file)
    approver = file.person.manager if applies else file.office.officer
    exception = file.approval(approver, purpose=EXCEPTION, comment=file.pen.voice.say("comment.exception"))
    return Decline(CONFLICT).shown_by(*clues, clue(exception, "approver"))


@twist("tier conflict exchange", kind=ACCESS, source="mail")
def gives_up_the_rival(file: Request, applies: bool) -> Finding:
    """The manager asks that the rival group go in exchange. Near miss: both are kept, and may be."""
    group, _ = _set_against(file, in_force=applies)
    told = file.reply(None, "exchange" if applies else "as_well", file.person.manager, other=group)
    return Exchange(group).shown_by(told)
