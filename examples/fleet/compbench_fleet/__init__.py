from importlib.resources import files

from compbench.authoring import Family, Protocol, Ticket

from .checks import CHECKS
from .workflow import WORKFLOW, draw_rules

TICKETS = Ticket.read(files(__name__) / "tickets.md")
PROTOCOL = Protocol.read(files(__name__) / "protocol.md", draw_rules)

TASKS = tuple(Family(WORKFLOW, TICKETS, PROTOCOL, CHECKS, domains=["fleet"]).tasks())
