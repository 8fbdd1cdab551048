"""IT support as a shift has it: calls, the systems and devices behind them, and work orders."""

from dataclasses import replace

from compbench.authoring import Condition, Domain, Draft, Filler, Op, Query, Sort, where
from compbench.domains.service_desk import words

from . import calls, decisions, faults, kit, work_orders


def queue(clerk: str) -> Query:
    return replace(where("call", state=calls.TO_DO, assigned_to=clerk), order=(Sort("number"),))


def _list_the_models(filler: Filler) -> None:
    """One that has been superseded is followed by the current model of its type that is next in price."""
    holdings = words("holdings")
    for type in (*kit.HOLDING_DATA, *kit.ACCESSORIES):
        models: list[Draft] = [
            {"name": name, "type": type, "price": 100 * price, "status": "Current"}
            for name, price in sorted(holdings["models"][type].items(), key=lambda it: it[1])
        ]
        for at, model in enumerate(models):
            if status := holdings["superseded"].get(model["name"]):
                current = (it for it in models[at:] if it["name"] not in holdings["superseded"])
                model.update(status=status, successor=next(current))
        filler.add("product", models)


def _by(table: str, field: str, *values: str) -> dict[str, Query]:
    return {value: where(table, **{field: value}) for value in values}


_IN_HAND = (calls.TO_DO, calls.WAITING, calls.ON_HOLD, calls.LINKED)

DOMAIN = Domain(
    "IT support",
    (*calls.TABLES, *kit.TABLES),
    actions=(*faults.ACTIONS, *decisions.ACTIONS, *work_orders.ACTIONS),
    grants={"call": ("annotate",)},
    revokes={"user": ("create", "update", "delete"), "ticket": ("update",)},
    menu={
        "call": _by("call", "state", *_IN_HAND, calls.ASSIGNED, calls.SCHEDULED, calls.RESOLVED),
        "trouble": _by("trouble", "state", calls.OPEN, calls.KNOWN_ERROR, calls.FIXED),
        "alert": {"Not cleared": where("alert", Condition("cleared", Op.EMPTY))},
        "maintenance": _by("maintenance", "state", calls.SCHEDULED, "Implemented"),
        "freeze": _by("freeze", "state", "Active"),
        "device": _by("device", "ownership", kit.LEASED),
        "job": _by("job", "type", kit.REPAIR, kit.SHIPMENT),
        "stock": {"None on hand": where("stock", on_hand=0)},
        "legal_hold": _by("legal_hold", "state", "Active"),
    },
    populate=_list_the_models,
    role="Service desk analyst",
    queues={f"{{}} of all analysts: {it}": where("call", state=it) for it in _IN_HAND},
    own_lists={"{} in my queue": queue},
)
