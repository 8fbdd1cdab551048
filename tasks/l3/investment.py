from compbench.task.protocol import Protocol
from compbench.task.task import Family, Ticket

from ..checks.investment import CHECKS
from ..l2.investment import WORKFLOW, draw_rules
from .protocols import article

TICKETS = (
    Ticket(
        "Choose this round's investment projects",
        """
        Hi,
        The proposals are all in. Could you work out which projects we should fund?
        The protocol is in the knowledge base.
        {wish}
        Thanks, {requester}
        """,
    ),
    Ticket(
        "Investment round needs deciding",
        """
        The board meets on Friday and wants the best projects that the budget allows.
        Please choose them as the knowledge base says.
        {wish}
        {requester}
        """,
    ),
    Ticket(
        "Which investment projects do we fund?",
        """
        Hello,
        I need this round's proposals narrowed down. The budget and the method are in the knowledge base.
        {wish}
        Many thanks, {requester}
        """,
    ),
)

FAMILY = Family(WORKFLOW, TICKETS, Protocol(article("investment"), draw_rules), CHECKS)
