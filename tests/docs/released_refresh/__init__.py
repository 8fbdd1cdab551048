"""One family of tasks, which compbench finds by the entry point in pyproject.toml."""

from importlib.resources import files

from compbench.authoring import Article, Family, Protocol, Ticket

from .checks import CHECKS
from .workflow import WORKFLOW, draw_rules

TICKETS = (
    Ticket(
        "Hardware refresh for {person}",
        """
        Hi,
        This colleague's yearly refresh is due. Could you do it? The protocol is in the knowledge base.
        Thanks, {requester}
        """,
    ),
    Ticket(
        "Yearly hardware refresh is due",
        """
        {person} is getting a new device, so one of the old ones has to go.
        Please do the refresh as the knowledge base says.
        {requester}
        """,
    ),
)
PROTOCOL = Protocol(Article.read(files(__name__) / "protocol.md"), draw_rules)

TASKS = tuple(Family(WORKFLOW, TICKETS, PROTOCOL, CHECKS).tasks())
