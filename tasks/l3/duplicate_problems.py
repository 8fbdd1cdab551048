from compbench.task.protocol import Protocol
from compbench.task.task import Family, Ticket

from ..checks.duplicate_problems import CHECKS
from ..l2.duplicate_problems import WORKFLOW, draw_rules
from .protocols import article

TICKETS = (
    Ticket(
        "Duplicate problems in an agent's queue",
        """
        Hi,
        Some of the open problems assigned to {agent} look like they were logged twice.
        Could you merge the duplicates? The knowledge base has the protocol.
        Thanks, {requester}
        """,
    ),
    Ticket(
        "Merge duplicate problems for {agent}",
        """
        During the backlog review we noticed duplicates among this agent's open problems.
        Please clean them up as the protocol in the knowledge base says.
        {requester}
        """,
    ),
    Ticket(
        "Problems logged twice need merging",
        """
        Hello,
        {agent} keeps running into the same problem under two numbers.
        I believe the knowledge base explains how duplicates are merged. Could you go through them?
        Many thanks, {requester}
        """,
    ),
)

FAMILY = Family(WORKFLOW, TICKETS, Protocol(article("duplicate-problems"), draw_rules), CHECKS)
