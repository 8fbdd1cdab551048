from compbench.task.protocol import Protocol
from compbench.task.task import Family, Ticket

from ..checks.filter_by_chart import CHECKS
from ..l2.filter_by_chart import WORKFLOW, draw_rules
from .protocols import article

TICKETS = (
    Ticket(
        "List for the team review of {team}",
        """
        Hi,
        The team's review is tomorrow, and this time we are looking at {listing}.
        Could you prepare that list? The protocol is in the knowledge base.
        Thanks, {requester}
        """,
    ),
    Ticket(
        "Team review needs its list",
        """
        Please prepare the list of {listing} for the review of {team}.
        The knowledge base says which records belong in it.
        {requester}
        """,
    ),
    Ticket(
        "Please prepare for a team review",
        """
        Hello,
        I am chairing the review of {team} and need the usual selection of {listing}.
        The steps are in the knowledge base.
        Many thanks, {requester}
        """,
    ),
)

FAMILY = Family(WORKFLOW, TICKETS, Protocol(article("filter-by-chart"), draw_rules), CHECKS)
