from compbench.task.protocol import Protocol
from compbench.task.task import Family, Ticket

from ..checks.sort import CHECKS
from ..l2.sort import WORKFLOW, draw_rules
from .protocols import article

TICKETS = (
    Ticket(
        "Sorted list of {ordering.table.plural}",
        """
        Hi,
        Could you prepare a list of the records where {scope:prose}?
        I need it sorted by {ordering:prose}.
        The protocol for sorted lists is in the knowledge base.
        Thanks, {requester}
        """,
    ),
    Ticket(
        "Please prepare a sorted list",
        """
        List: {ordering.table.plural}
        Only where: {scope:prose}
        Sorted by: {ordering:prose}
        Please prepare it as the knowledge base says.
        {requester}
        """,
    ),
    Ticket(
        "Sorted list needed for a meeting",
        """
        Hello,
        For tomorrow I would like the {ordering.table.plural} where {scope:prose}, by {ordering:prose}.
        I gather that the knowledge base has rules for sorted lists.
        Many thanks, {requester}
        """,
    ),
)

FAMILY = Family(WORKFLOW, TICKETS, Protocol(article("sort"), draw_rules), CHECKS)
