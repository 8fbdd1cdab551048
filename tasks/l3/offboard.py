from compbench.task.protocol import Protocol
from compbench.task.task import Family, Ticket

from ..checks.offboard import CHECKS
from ..l2.offboard import WORKFLOW, draw_rules
from .protocols import article

TICKETS = (
    Ticket(
        "Offboarding for {name}",
        """
        Hi,
        {name} (user ID {user_id}) had their last day on Friday and has handed everything in.
        Could you do the usual offboarding? The protocol is in the knowledge base.
        Thanks, {requester}
        """,
    ),
    Ticket(
        "Leaver to offboard",
        """
        {name} has left the company. Their user ID is {user_id}.
        Please run the offboarding protocol from the knowledge base.
        {requester}
        """,
    ),
    Ticket(
        "Please offboard a leaver",
        """
        Hello,
        {name} has moved on to another employer. They signed in as {user_id}.
        I never remember the offboarding steps, but the knowledge base has them.
        Many thanks, {requester}
        """,
    ),
)

FAMILY = Family(WORKFLOW, TICKETS, Protocol(article("offboard"), draw_rules), CHECKS)
