"""Accounts payable: suppliers' invoices, and the orders and receipts that they are matched with."""

from dataclasses import replace

from compbench.authoring import Domain, Filler, Query, Sort, where

from .actions import ACTIONS
from .tables import ON_HOLD, QUERIED, REFERRED, STATES, TABLES, TO_DO


def queue(clerk: str) -> Query:
    return replace(where("invoice", state=TO_DO, assigned_to=clerk), order=(Sort("number"),))


def _move_the_clerk_to_finance(filler: Filler) -> None:
    finance = next(department for department in filler["department"] if department["name"] == "Finance")
    filler["user"][0].update(department=finance, manager=finance["head"], cost_centre=finance["cost_centre"])


DOMAIN = Domain(
    "Payables",
    TABLES,
    actions=ACTIONS,
    grants={"invoice": ("annotate",), "purchase_order": ("annotate",), "supplier": ("update", "annotate")},
    revokes={"user": ("create", "update", "delete"), "ticket": ("update",)},
    menu={
        "invoice": {state: where("invoice", state=state) for state in STATES},
        "supplier": {"Blocked": where("supplier", state="Blocked")},
        "purchase_order": {"Open": where("purchase_order", state="Open")},
        "receipt": {"Returns": where("receipt", type="Return")},
        "credit": {"Open": where("credit", state="Open")},
        "payment": {"Recoveries": where("payment", type="Recovery")},
    },
    populate=_move_the_clerk_to_finance,
    role="Accounts payable clerk",
    queues={
        f"{{}} of all clerks: {it}": where("invoice", state=it) for it in (TO_DO, QUERIED, REFERRED, ON_HOLD)
    },
    own_lists={"{} in my queue": queue},
)
