from compbench.task.protocol import Protocol
from compbench.task.task import Family, Ticket

from ..checks.same_as_colleague import CHECKS
from ..l2.same_as_colleague import WORKFLOW, draw_rules
from .protocols import article

TICKETS = (
    Ticket(
        "Same as a colleague for {recipient}",
        """
        Hi,
        Could {recipient} have the same as {colleague} got? I do not know exactly what it was.
        The protocol for matching an order is in the knowledge base.
        Thanks, {requester}
        """,
    ),
    Ticket(
        "Order the same as a colleague has",
        """
        {colleague} is very happy with what they ordered, and now {recipient} would like the same.
        Please arrange it as the knowledge base says.
        {requester}
        """,
    ),
    Ticket(
        "Please match a colleague's order",
        """
        Hello,
        {recipient} is joining {colleague} on a project and would like the same as they ordered.
        I believe the knowledge base covers ordering the same as a colleague.
        Many thanks, {requester}
        """,
    ),
)

FAMILY = Family(WORKFLOW, TICKETS, Protocol(article("same-as-colleague"), draw_rules), CHECKS)
