from compbench.task.protocol import Protocol
from compbench.task.task import Family, Ticket

from ..checks.filter import CHECKS
from ..l2.filter import WORKFLOW, draw_rules
from .protocols import article

TICKETS = (
    Ticket(
        "Filtered extract of {listing.table.plural}",
        """
        Hi,
        Could you prepare an extract with the records that meet {listing}
        The protocol for extracts is in the knowledge base.
        Thanks, {requester}
        """,
    ),
    Ticket(
        "Please prepare a filtered extract",
        """
        For the audit I need the {listing.table.plural} where {listing:prose}.
        Please prepare the extract as the knowledge base says.
        {requester}
        """,
    ),
    Ticket(
        "Extract needed, filtered as below",
        """
        Hello,
        I would like an extract of {listing.table.plural}. The records should meet {listing}
        I gather that the knowledge base has rules for extracts.
        Many thanks, {requester}
        """,
    ),
)

FAMILY = Family(WORKFLOW, TICKETS, Protocol(article("filter"), draw_rules), CHECKS)
