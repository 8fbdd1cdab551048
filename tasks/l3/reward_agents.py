from compbench.task.protocol import Protocol
from compbench.task.task import Family, Ticket

from ..checks.reward_agents import CHECKS
from ..l2.reward_agents import WORKFLOW, draw_rules
from .protocols import article

TICKETS = (
    Ticket(
        "Rewards for the best agents of {team}",
        """
        Hi,
        The team has done well lately, and its rewards have been approved.
        Could you order them? The protocol is in the knowledge base.
        Thanks, {requester}
        """,
    ),
    Ticket(
        "Agent rewards are due",
        """
        Please reward the top agents in {team}.
        Who qualifies and what they get is all in the knowledge base.
        {requester}
        """,
    ),
    Ticket(
        "Please reward our best agents",
        """
        Hello,
        I promised {team} that their rewards would go out today.
        I believe there is a protocol for it in the knowledge base.
        Many thanks, {requester}
        """,
    ),
)

FAMILY = Family(WORKFLOW, TICKETS, Protocol(article("reward-agents"), draw_rules), CHECKS)
