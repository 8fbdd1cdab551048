from compbench.task.protocol import Protocol
from compbench.task.task import Family, Ticket

from ..checks.restock import CHECKS
from ..l2.restock import WORKFLOW, draw_rules
from .protocols import article

TICKETS = (
    Ticket(
        "Restock hardware at the {site}",
        """
        Hi,
        The storeroom here is running low on something again.
        Could you restock it? The protocol is in the knowledge base.
        Thanks, {requester}
        """,
    ),
    Ticket(
        "Hardware needs restocking",
        """
        We had to turn someone away at the {site} for lack of spares.
        Please do the usual restocking, as the knowledge base says.
        {requester}
        """,
    ),
    Ticket(
        "Monthly hardware restock is due",
        """
        Hello,
        It is time for the restock at the {site}.
        I can never remember how much to order, but the knowledge base explains it.
        Many thanks, {requester}
        """,
    ),
)

FAMILY = Family(WORKFLOW, TICKETS, Protocol(article("restock"), draw_rules), CHECKS)
