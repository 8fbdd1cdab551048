"""Leavers, and all that depends on them."""

from compbench.authoring import Clue, Finding, ago, clue, twist
from compbench.domains.access.actions import WITHDRAWN
from compbench.domains.access.tables import ACTIVE, DISABLED, ENDED, LEAVER, RETIRED

from ..change import Change
from ..claims import Adjusts, Decline, Ends
from ..days import ahead, beside
from ..names import catalogue
from ..people import CONTRACTOR


@twist("date", kind=LEAVER)
def still_working_notice(file: Change, applies: bool) -> Finding:
    """Their last day is still to come. Near miss: it was last week."""
    file.dated(ago(-file.dice.randint(1, 4)) if applies else ago(file.dice.randint(1, 2)))
    return Ends().shown_by(clue(file.record, "effective"))


@twist("date", kind=LEAVER, source="mail")
def last_day_put_back(file: Change, applies: bool) -> Finding:
    """The HR partner has written that they stay longer. Near miss: that they have left early."""
    later = ahead(file.dice, 4, 30)
    file.dated(ago(1) if applies else later)
    file.day = later if applies else ago(1)
    return Ends().shown_by(file.date_mailed(file.office.partner, file.day))


@twist("withdrawal", kind=LEAVER, source="mail", held_out=True)
def staying_after_all(file: Change, applies: bool) -> Finding:
    """The HR partner has called it off. Near miss: the mail has their name, and an outside address."""
    sender = file.office.partner if applies else file.office.posing_as(file.office.partner, "people")
    told = file.reply(None, "called_off", sender, topic=f"called_off.{LEAVER}", posing_as=file.office.partner)
    return Decline(WITHDRAWN).shown_by(told)


@twist("possessions", kind=LEAVER)
def owns_an_application(file: Change, applies: bool) -> Finding:
    """They own an application, and a group in another. Near miss: both are retired."""
    state, owner = ACTIVE if applies else RETIRED, file.person.user
    (application := file.other_application().record).update(state=state, owner=owner)
    group = file.other_group(state=state, owner=owner)
    file.owns += [application, group] * applies
    return Adjusts().shown_by(clue(application, "state"), clue(group, "state"))


@twist("sponsorships", kind=LEAVER, held_out=True)
def sponsors_contractors(file: Change, applies: bool) -> Finding:
    """They sponsor a contractor, and once sponsored another. Near miss: both have ended."""
    for is_active in (False, applies):
        (contractor := file.colleague()).employ(CONTRACTOR, None if is_active else ago(40))
        contractor.user["active"], agency = is_active, file.dice.choice(catalogue()["agencies"])
        about = {"contractor": contractor.user, "owner": file.person.user, "agency": agency}
        state = {"state": ACTIVE if is_active else ENDED, "created": ago(file.dice.randint(60, 250))}
        sponsorship = file.scribe.add("sponsorship", **about, **state)
    file.owns += [sponsorship] * applies
    return Adjusts().shown_by(clue(sponsorship, "state"))


@twist("possessions", kind=LEAVER, source="limit")
def dormant_service_account(file: Change, applies: bool) -> Finding:
    """A service account of theirs has just become dormant. Near miss: not quite."""
    account = file.service_account(beside(-file.rules.dormant, applies, file.dice))
    file.service_account(ahead(file.dice, -200, -20), state=DISABLED)
    (file.dormant if applies else file.owns).append(account)
    return Adjusts().shown_by(clue(account, "last_used"))


@twist("successor", kind=LEAVER, held_out=True)
def successor_has_left(file: Change, applies: bool) -> Finding:
    """The successor on the form has left already. Near miss: they are still here."""
    file.owns.append(file.service_account(ahead(file.dice, -20, -1)))
    (successor := file.colleague().user)["active"] = not applies
    file.succeeded_by(successor)
    return Adjusts().shown_by(Clue(file.record, str(successor)), Clue(successor, "No"))


@twist("successor", kind=LEAVER, source="mail")
def successor_changed_by_mail(file: Change, applies: bool) -> Finding:
    """The manager's mail names another successor. Near miss: the mail is from a colleague."""
    file.owns.append(file.service_account(ahead(file.dice, -20, -1)))
    successor, sender = file.colleague().user, file.manager if applies else file.colleague().user
    if applies:
        file.heirs.insert(0, successor)
    return Adjusts().shown_by(file.reply(None, "successor", sender, successor=successor))
