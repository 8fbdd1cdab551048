from compbench.task.protocol import Protocol
from compbench.task.task import Family, Ticket

from ..checks.assign_by_category import CHECKS
from ..l2.assign_by_category import WORKFLOW, draw_rules
from .protocols import article

TICKETS = (
    Ticket(
        "Routine dispatch for {team}",
        """
        Hi,
        New incidents are waiting in the queue of {team} with nobody on them.
        Could you do the routine dispatch? The protocol is in the knowledge base.
        Thanks, {requester}
        """,
    ),
    Ticket(
        "New incidents need routine dispatch",
        """
        The dispatcher of {team} is away today. It is an ordinary day, so the routine protocol applies.
        Please hand out their new incidents as the knowledge base says.
        {requester}
        """,
    ),
    Ticket(
        "Please dispatch our routine incidents",
        """
        Hello,
        Nobody has picked up the new incidents for {team}.
        The knowledge base describes routine dispatch. Could you take care of it?
        Many thanks, {requester}
        """,
    ),
)

FAMILY = Family(WORKFLOW, TICKETS, Protocol(article("assign-by-category"), draw_rules), CHECKS)
