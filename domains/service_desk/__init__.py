"""The service desk: incidents, problems and changes, what the company owns and spends, and its catalog."""

from compbench.authoring import Domain, where

from .duplicates import MARK_DUPLICATE, UNMARK_DUPLICATE
from .filler import populate
from .menu import MENU
from .orders import CANCEL_ORDER, ORDER
from .tables import TABLES

_WORK = ("incident", "problem", "change", "hardware", "asset", "expense")
_QUEUES = {"incident": "New", "problem": "Open", "change": "Scheduled", "hardware": "In stock"}

DOMAIN = Domain(
    "Service desk",
    TABLES,
    actions=(MARK_DUPLICATE, UNMARK_DUPLICATE, ORDER, CANCEL_ORDER),
    grants={
        **dict.fromkeys(_WORK, ("create", "update", "delete", "annotate")),
        **dict.fromkeys(("request", "requested_item"), ("annotate",)),
    },
    menu=MENU,
    populate=populate,
    role="Service desk analyst",
    queues={f"{{}}: {state}": where(table, state=state) for table, state in _QUEUES.items()},
    own_lists={"{} that I opened": lambda me: where("request", opened_by=me)},
    pages=f"{__name__}.catalog_pages",
)
