from compbench.task.protocol import Protocol
from compbench.task.task import Family, Ticket

from ..checks.balance_workload import CHECKS
from ..l2.balance_workload import WORKFLOW, draw_rules
from .protocols import article

TICKETS = (
    Ticket(
        "Rebalance the workload in {team}",
        """
        Hi,
        Problems are piling up on one person in {team} while someone else has next to none.
        Could you rebalance the workload the usual way? The knowledge base has the protocol.
        Thanks, {requester}
        """,
    ),
    Ticket(
        "Uneven problem workload",
        """
        At today's stand-up, {team} complained again that their open problems are unevenly shared.
        Please rebalance their workload as the protocol in the knowledge base says.
        {requester}
        """,
    ),
    Ticket(
        "{team} workload needs rebalancing",
        """
        Hello,
        One of the agents in this team is swamped with problems, and I would like that evened out today.
        I believe there is a protocol for it in the knowledge base.
        Many thanks, {requester}
        """,
    ),
)

FAMILY = Family(WORKFLOW, TICKETS, Protocol(article("balance-workload"), draw_rules), CHECKS)
