"""The service desk: incidents, problems and changes, what the company owns and spends, and its catalog."""

from compbench.authoring import Domain, where
from compbench.world.roles import VERBS
from compbench.world.standard_fields import PRIORITIES

from .actions.duplicates import MARK_DUPLICATE, UNMARK_DUPLICATE
from .actions.orders import CANCEL_ORDER, ORDER, chosen_options, configure
from .filler import populate
from .filler.wording import words
from .menu import MENU
from .order_forms import ORDER_FORMS, Option, options_of
from .tables import TABLES
from .tables.property import ASSET, HARDWARE
from .tables.service import CHANGE, LEVELS, PROBLEM

# What tasks use.
__all__ = [
    "ASSET", "CHANGE", "HARDWARE", "LEVELS", "ORDER_FORMS", "PRIORITIES", "PROBLEM", "Option",
    "chosen_options", "configure", "options_of", "words",
]  # fmt: skip

_WORK = ("incident", "problem", "change", "hardware", "asset", "expense")
_QUEUES = {"incident": "New", "problem": "Open", "change": "Scheduled", "hardware": "In stock"}

DOMAIN = Domain(
    "Service desk",
    TABLES,
    actions=(MARK_DUPLICATE, UNMARK_DUPLICATE, ORDER, CANCEL_ORDER),
    grants=dict.fromkeys(_WORK, VERBS) | dict.fromkeys(("request", "requested_item"), ("annotate",)),
    menu=MENU,
    populate=populate,
    role="Service desk analyst",
    queues={f"{{}}: {state}": where(table, state=state) for table, state in _QUEUES.items()},
    own_lists={"{} that I opened": lambda me: where("request", opened_by=me)},
    pages=f"{__name__}.catalog_pages",
)
