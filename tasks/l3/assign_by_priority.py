from compbench.task.protocol import Protocol
from compbench.task.task import Family, Ticket

from ..checks.assign_by_priority import CHECKS
from ..l2.assign_by_priority import WORKFLOW, draw_rules
from .protocols import article

TICKETS = (
    Ticket(
        "Surge dispatch for {team}",
        """
        Hi,
        {team} has declared a surge, and its new incidents have nobody on them.
        Could you dispatch them? The surge protocol is in the knowledge base.
        Thanks, {requester}
        """,
    ),
    Ticket(
        "Incident surge: please dispatch",
        """
        We are in a surge this morning, and the queue of {team} is not moving.
        Please hand out their new incidents as the knowledge base says for a surge.
        {requester}
        """,
    ),
    Ticket(
        "New incidents need surge dispatch",
        """
        Hello,
        The manager of {team} has asked for surge dispatch of their new incidents.
        I do not know the rules for that, but the knowledge base has them.
        Many thanks, {requester}
        """,
    ),
)

FAMILY = Family(WORKFLOW, TICKETS, Protocol(article("assign-by-priority"), draw_rules), CHECKS)
