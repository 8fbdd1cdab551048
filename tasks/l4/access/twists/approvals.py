"""Requests whose approvals are not what they should be."""

from compbench.authoring import Clue, Finding, ago, clue, twist
from compbench.domains.access.actions import REFUSED
from compbench.domains.access.tables import ACCESS, SENSITIVE, STANDARD

from ..claims import Asks, Decline, Ends
from ..days import beside, closing
from ..request import Request


@twist("approval", kind=ACCESS)
def never_answered(file: Request, applies: bool) -> Finding:
    """The question to the manager was recalled unanswered. Near miss: a second one was answered."""
    recalled = file.approval(file.person.manager, "Recalled")
    if applies:
        file.settle(file.person.manager, False)
    return Asks().shown_by(clue(recalled, "state"))


@twist("approval service", kind=ACCESS, source="limit")
def approval_stale(file: Request, applies: bool) -> Finding:
    """The manager approved a little longer ago than approvals last. Near miss: a little less."""
    day = beside(-file.rules.validity, applies, file.dice)
    file.record["created"] = asked = min(day, ago(file.rules.validity * 5 // 7 + 5))
    file.settle(file.person.manager, not applies)
    return Asks().shown_by(clue(file.approval(file.person.manager, created=asked, answered=day), "answered"))


@twist("approval", kind=ACCESS)
def approved_by_the_former_manager(file: Request, applies: bool) -> Finding:
    """The manager has changed since they approved. Near miss: the new one has approved too."""
    former, manager = file.person.manager, file.new_manager()
    file.was(file.person.user, "manager", str(former), file.office.partner, 1)
    if not applies:
        file.approval(manager, created=ago(1), answered=ago(1))
    file.settle(manager, not applies)
    return Asks().shown_by(clue(file.approval(former, answered=ago(file.age)), "approver"))


@twist("approval", kind=ACCESS, held_out=True)
def approved_for_another_group(file: Request, applies: bool) -> Finding:
    """The request was changed to a higher group after its approval. Near miss: and approved again."""
    file.raised(file.dice.randint(4, 6))
    approval = file.approval(file.person.manager, purpose=lambda: str(file.least), answered=ago(file.age))
    file.was(file.record, "group", lambda: str(file.least), file.person.user, 3)
    file.age = 2  # All else comes after the change.
    if applies:
        file.settle(file.person.manager, False)
    return Asks().shown_by(clue(approval, "purpose"))


@twist("approval", kind=ACCESS, source="mail")
def approved_by_mail_only(file: Request, applies: bool) -> Finding:
    """The manager has said yes by mail, and not on the request. Near miss: on both."""
    if applies:
        file.settle(file.person.manager, False)
    return Asks().shown_by(file.reply(None, "blessing", file.person.manager))


@twist("approval tier", kind=ACCESS)
def own_approval(file: Request, applies: bool) -> Finding:
    """The person owns the application, and has approved for themselves. Near miss: so has the officer."""
    file.classify(SENSITIVE)
    file.application.record["owner"] = file.person.user
    file.settle(file.person.user, False)
    if not applies:
        file.approval(file.office.officer)
        file.settle(file.office.officer, True)
    return Asks().shown_by(clue(file.approval(file.person.user), "approver"))


@twist("approval tier", kind=ACCESS)
def group_has_its_own_owner(file: Request, applies: bool) -> Finding:
    """The application's owner has approved, and the group has another. Near miss: the group's has."""
    file.classify(SENSITIVE)
    file.group["owner"] = file.colleague().user
    file.approval(file.application.record["owner"] if applies else file.owner)
    file.settle(file.owner, not applies)
    return Asks().shown_by(clue(file.group, "owner"))


@twist("approval tier nesting", kind=ACCESS)
def sensitive_by_nesting(file: Request, applies: bool) -> Finding:
    """The group is nested in a Sensitive one, and its owner was not asked. Near miss: in a Standard one."""
    file.classify(STANDARD)
    file.tier = SENSITIVE if applies else STANDARD
    file.settle(file.owner, False)
    return Asks().shown_by(clue(file.nest(tier=file.tier), "tier"))


@twist("approval", kind=ACCESS)
def manager_away(file: Request, applies: bool) -> Finding:
    """It has no approval, and the manager's deputy is to be asked. Near miss: the deputy has approved."""
    away = file.manager_is("away")
    if not applies:
        file.approval(away.deputy, created=ago(2), answered=ago(1))
    file.settle(away.user, not applies)
    return Asks().shown_by(clue(away.absence, "ends"), clue(away.delegation, "deputy"))


@twist("approval", kind=ACCESS)
def deputy_out_of_time(file: Request, applies: bool) -> Finding:
    """The deputy approved after their delegation had ended. Near miss: it had not."""
    away = file.manager_is(file.dice.choice(("back", "uncovered")) if applies else "away")
    approval = file.approval(away.deputy, created=ago(2), answered=ago(1))
    file.settle(away.user, not applies)
    return Asks().shown_by(clue(approval, "answered"), clue(away.delegation, "ends"))


@twist("approval", kind=ACCESS, held_out=True)
def deputy_approves_for_themselves(file: Request, applies: bool) -> Finding:
    """The person is their absent manager's deputy, and has approved. Near miss: the deputy is another."""
    away = file.manager_is("away", file.person.user if applies else None)
    approval = file.approval(away.deputy, created=ago(2), answered=ago(1))
    file.settle(away.user, not applies)
    return Asks().shown_by(clue(approval, "approver"), clue(away.delegation, "deputy"))


@twist("approval withdrawal exchange condition", kind=ACCESS, held_out=True)
def manager_has_left(file: Request, applies: bool) -> Finding:
    """It has no approval, and the manager's account is disabled. Near miss: the officer has approved."""
    manager = file.new_manager()
    manager["active"] = False
    file.settle(manager, False)
    if not applies:
        file.approval(file.office.officer)
        file.settle(file.office.officer, True)
    return Asks().shown_by(Clue(manager, "No"))


@twist("approval", kind=ACCESS)
def approval_refused(file: Request, applies: bool) -> Finding:
    """The manager has refused it. Near miss: they refused, and then approved."""
    refusal = file.approval(manager := file.person.manager, "Rejected", answered=ago(file.age))
    file.settle(manager, True)
    if applies:
        file.reaction = ("refused", None)
    else:
        file.approval(manager, created=ago(1), answered=ago(1))
    return Decline(REFUSED).shown_by(clue(refusal, "state"))


@twist("approval", kind=ACCESS)
def manager_will_refuse(file: Request, applies: bool) -> Finding:
    """It has no approval, and the answer will be no. Near miss: it has been approved."""
    if applies:
        file.will_answer("refused")
    return Ends().shown_by()


@twist("approval condition until", kind=ACCESS)
def yes_but_only_until(file: Request, applies: bool) -> Finding:
    """It has no approval, and the answer will set a last day. Near miss: it has been approved."""
    file.for_long()
    if applies:
        file.will_answer("only_until", closing(file.dice, 20, 90))
    return Asks().shown_by()


@twist(
    "approval condition tier nesting eligibility clearance offered held conflict", kind=ACCESS, held_out=True
)
def yes_but_a_lesser_group(file: Request, applies: bool) -> Finding:
    """It has no approval, and the answer will allow only a lesser group. Near miss: it has been approved."""
    file.classify(SENSITIVE)
    if applies:
        file.will_answer("lesser")
    return Asks().shown_by()
