from compbench.task.protocol import Protocol
from compbench.task.task import Family, Ticket

from ..checks.coach_incidents import CHECKS
from ..l2.coach_incidents import WORKFLOW, draw_rules
from .protocols import article

TICKETS = (
    Ticket(
        "Incident coaching for {team}",
        """
        Hi,
        Not everyone in this team is finishing as many incidents as they should.
        Could you set up the coaching? The protocol is in the knowledge base.
        Thanks, {requester}
        """,
    ),
    Ticket(
        "Coaching needed on incidents",
        """
        The quarterly look at {team} is done, and it is time to book incident coaching for those who need it.
        Please follow the knowledge base.
        {requester}
        """,
    ),
    Ticket(
        "Please arrange incident coaching",
        """
        Hello,
        I would like the slower agents of {team} to get some coaching on incidents.
        The knowledge base says who qualifies and what to do.
        Many thanks, {requester}
        """,
    ),
)

FAMILY = Family(WORKFLOW, TICKETS, Protocol(article("coach-incidents"), draw_rules), CHECKS)
