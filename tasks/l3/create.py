from compbench.task.protocol import Protocol
from compbench.task.task import Family, Ticket

from ..checks.create import CHECKS
from ..l2.create import WORKFLOW, draw_rules
from .protocols import article

TICKETS = (
    Ticket(
        "Request to register a new {entry.noun} record",
        """
        Hi,
        Could you register this for me? These are the values:
        {entry}
        The knowledge base has the protocol for registering records on request.
        Thanks, {requester}
        """,
    ),
    Ticket(
        "Please register a record on request",
        """
        I have no access to the form, and need one new {entry.noun} record, as follows:
        {entry}
        Please do it the way that the knowledge base says.
        {requester}
        """,
    ),
    Ticket(
        "Record to register on my request",
        """
        Hello,
        We need a new {entry.noun} record. Please set {entry:prose}.
        I gather that the knowledge base has rules for registering one for someone else.
        Many thanks, {requester}
        """,
    ),
)

FAMILY = Family(WORKFLOW, TICKETS, Protocol(article("create"), draw_rules), CHECKS)
