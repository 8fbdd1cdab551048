from compbench.task.protocol import Protocol
from compbench.task.task import Family, Ticket

from ..checks.schedule_changes import CHECKS
from ..l2.schedule_changes import WORKFLOW, draw_rules
from .protocols import article

TICKETS = (
    Ticket(
        "Schedule the changes of {team}",
        """
        Hi,
        The changes that {team} is assessing should go into the next maintenance window.
        {wish}
        The window runs from {opens} to {closes}.
        Could you schedule them by the protocol in the knowledge base?
        Thanks, {requester}
        """,
    ),
    Ticket(
        "Changes to schedule for the maintenance window",
        """
        The change board has given {team} a window from {opens} to {closes}.
        It is for the changes that they have under assessment. {wish}
        Please schedule them as the knowledge base says.
        {requester}
        """,
    ),
    Ticket(
        "Maintenance window needs a schedule",
        """
        Hello,
        We have the systems from {opens} until {closes}, for the changes being assessed by {team}.
        {wish}
        The scheduling rules are in the knowledge base.
        Many thanks, {requester}
        """,
    ),
)

FAMILY = Family(WORKFLOW, TICKETS, Protocol(article("schedule-changes"), draw_rules), CHECKS)
