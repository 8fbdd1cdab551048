"""The tickets that people have raised."""

from datetime import date

from compbench.authoring import Dice, Draft
from compbench.world.standard_fields import PRIORITIES

from .draws import age, days
from .staff import Staff
from .wording import phrase, words

_TICKETS = 90
_CLERKS_TICKETS = 8


def tickets(dice: Dice, staff: Staff) -> list[Draft]:
    """The clerk has some closed tickets and no open ones: those come from tasks."""
    drafts = [_ticket(dice, staff, day) for day in days(dice, _TICKETS)]
    closed = [ticket for ticket in drafts if ticket["state"].startswith("Closed")]
    for ticket in dice.sample(closed, _CLERKS_TICKETS):
        ticket["assigned_to"] = staff.clerk
    return drafts


def _ticket(dice: Dice, staff: Staff, day: date) -> Draft:
    requester = staff.colleague(dice, day)
    subject, description = dice.choice(words("tickets")["requests"])
    facts = {"city": requester["location"]["city"], "team": requester["department"]["name"]}
    recent = {"Open": 5, "In progress": 4, "Closed complete": 1}
    older = {"Closed complete": 4, "Closed skipped": 1}
    return {
        "state": dice.weighted(recent if age(day) < 80 else older),
        "subject": phrase(dice, [subject], **facts),
        "description": phrase(dice, [description], **facts),
        "requester": requester,
        "region": requester["location"]["region"],
        "assigned_to": dice.choice(staff.agents),
        "priority": dice.choices(PRIORITIES, (1, 4, 10, 5, 2))[0],
        "created": day,
    }
