from compbench.task.protocol import Protocol
from compbench.task.task import Family, Ticket

from ..checks.order import CHECKS
from ..l2.order import WORKFLOW, draw_rules
from .protocols import article

TICKETS = (
    Ticket(
        "Catalog order on behalf of a colleague",
        """
        Hi,
        Could you order "{item}" for {recipient}, quantity {quantity}, with these options?
        {options}
        The protocol for ordering on someone's behalf is in the knowledge base.
        Thanks, {requester}
        """,
    ),
    Ticket(
        "Please place an order on someone's behalf",
        """
        For: {recipient}
        Item: {item}
        Quantity: {quantity}
        Options:
        {options}
        Please order it as the knowledge base says.
        {requester}
        """,
    ),
    Ticket(
        "Catalog order to place on a colleague's behalf",
        """
        Hello,
        {recipient} is travelling and cannot get to the catalog. They need {quantity} of "{item}".
        They would like {options:prose}.
        I believe the knowledge base says how to order on their behalf.
        Many thanks, {requester}
        """,
    ),
)

FAMILY = Family(WORKFLOW, TICKETS, Protocol(article("order"), draw_rules), CHECKS)
