from compbench.task.protocol import Protocol
from compbench.task.task import Family, Ticket

from ..checks.coach_problems import CHECKS
from ..l2.coach_problems import WORKFLOW, draw_rules
from .protocols import article

TICKETS = (
    Ticket(
        "Practice cases for {team}",
        """
        Hi,
        Some agents in this team rarely see a problem through to the end.
        Could you set them their practice cases? The protocol is in the knowledge base.
        Thanks, {requester}
        """,
    ),
    Ticket(
        "Practice cases on problems are due",
        """
        It is the time of year when those in {team} who finish few problems get a practice case.
        Please follow the knowledge base.
        {requester}
        """,
    ),
    Ticket(
        "Please set practice cases",
        """
        Hello,
        I would like the agents of {team} who need it to practise their problem solving.
        The knowledge base says who gets a practice case and how.
        Many thanks, {requester}
        """,
    ),
)

FAMILY = Family(WORKFLOW, TICKETS, Protocol(article("coach-problems"), draw_rules), CHECKS)
