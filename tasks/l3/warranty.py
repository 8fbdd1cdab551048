from compbench.task.protocol import Protocol
from compbench.task.task import Family, Ticket

from ..checks.warranty import CHECKS
from ..l2.warranty import WORKFLOW, draw_rules
from .protocols import article

TICKETS = (
    Ticket(
        "Laptop warranty enquiry for {person}",
        """
        Hi,
        When does the warranty on this colleague's laptop end? I need the date for a repair quote.
        The knowledge base has the protocol for such enquiries.
        Thanks, {requester}
        """,
    ),
    Ticket(
        "When does a laptop warranty end?",
        """
        {person} has asked me whether their laptop is still covered.
        Please look it up as the knowledge base says, and tell me the date.
        {requester}
        """,
    ),
    Ticket(
        "Warranty date needed for a laptop",
        """
        Hello,
        Our insurer wants the date on which the laptop warranty of {person} runs out.
        I am told that the knowledge base explains how to handle this.
        Many thanks, {requester}
        """,
    ),
)

FAMILY = Family(WORKFLOW, TICKETS, Protocol(article("warranty"), draw_rules), CHECKS)
