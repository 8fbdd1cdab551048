from compbench.task.protocol import Protocol
from compbench.task.task import Family, Ticket

from ..checks.duplicate_expenses import CHECKS
from ..l2.duplicate_expenses import WORKFLOW, draw_rules
from .protocols import article

TICKETS = (
    Ticket(
        "Duplicate expense claims from {claimant}",
        """
        Hi,
        The card feed seems to have entered some of this person's pending expenses more than once.
        Could you remove the duplicates? The protocol is in the knowledge base.
        Thanks, {requester}
        """,
    ),
    Ticket(
        "Duplicate expenses to remove",
        """
        I cannot approve the pending claims of {claimant}, because some are there more than once.
        Please clean them up as the knowledge base says.
        {requester}
        """,
    ),
    Ticket(
        "Expense claims contain duplicates",
        """
        Hello,
        {claimant} tells me that they submitted some expenses again by mistake.
        The knowledge base explains which to keep. Could you sort it out?
        Many thanks, {requester}
        """,
    ),
)

FAMILY = Family(WORKFLOW, TICKETS, Protocol(article("duplicate-expenses"), draw_rules), CHECKS)
