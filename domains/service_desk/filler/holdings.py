"""Models, hardware and other assets."""

from collections.abc import Iterator
from datetime import date, timedelta

from compbench.authoring import TODAY, Dice, Draft
from compbench.domains.office.filler.draws import GO_LIVE, age, distinct, dollars, earlier, later, sometimes
from compbench.domains.office.filler.staff import Staff
from compbench.domains.office.filler.wording import ASSET_TAG, SERIAL_NUMBER, phrase

from ..tables.property import VENDORS
from .wording import words

_DEVICES = 800
_ASSETS = 350
_COMPUTERS = ("Desktop", "Laptop")
_PORTABLES = ("Laptop", "Phone", "Tablet")


def models(dice: Dice) -> Iterator[Draft]:
    for kind, prices in words("holdings")["models"].items():
        for name, price in prices.items():
            yield {
                "name": name,
                "manufacturer": name.split()[0],
                "type": kind,
                "part_number": dice.code("@@-####-@"),
                "list_price": dollars(dice, price, price * 11 // 10, 10),
                "warranty_months": dice.choice((24, 36, 48) if kind in _COMPUTERS else (12, 24, 36)),
                "status": words("holdings")["superseded"].get(name, "Current"),
                "created": GO_LIVE,
            }


def hardware(dice: Dice, staff: Staff, models: list[Draft]) -> list[Draft]:
    """Most people have one primary laptop. The other devices are extras, or in nobody's hands."""

    def device(kind: str, state: str, user: Draft | None, function: str | None) -> Draft:
        model = dice.choice([model for model in models if model["type"] == kind])
        return _device(dice, staff, model, state, user) | {"function": function}

    owners = [staff.clerk, *(user for user in staff.colleagues if dice.chance(0.8))]
    devices = [device("Laptop", "In use", user, "Primary") for user in owners]
    while len(devices) < _DEVICES:
        state = dice.weighted({"In use": 48, "In stock": 27, "Retired": 11, "In repair": 8, "On order": 6})
        if state == "In use":
            kind = dice.weighted(words("holdings")["extras"])
            function = dice.weighted({"Secondary": 6, "Shared": 2, "Loan": 2})
            function = "Shared" if kind == "Printer" else function
            devices.append(device(kind, state, dice.choice(staff.colleagues), function))
        else:
            function_if_any = sometimes(dice, 0.4, dice.choice(("Loan", "Shared")))
            devices.append(device(dice.choice(models)["type"], state, None, function_if_any))

    tags = distinct(lambda: dice.code(ASSET_TAG), len(devices))
    serials = distinct(lambda: dice.code(SERIAL_NUMBER), len(devices))
    for draft, tag, serial in zip(devices, tags, serials, strict=True):
        draft |= {"tag": tag, "serial_number": None if draft["state"] == "On order" else serial}
    return sorted(devices, key=lambda draft: draft["created"])


def _device(dice: Dice, staff: Staff, model: Draft, state: str, user: Draft | None) -> Draft:
    bought, kind, arrived = _bought(dice, state), model["type"], state != "On order"
    department = user["department"] if user else sometimes(dice, 0.4, staff.clerk["department"])
    warranty = timedelta(model["warranty_months"] * 365 // 12)
    return {
        **_holding(dice, state, bought, model["list_price"], department),
        "model": model,
        "assigned_to": user,
        "location": user["location"] if user else sometimes(dice, 0.85, dice.choice(staff.locations)),
        "warranty_end": bought + warranty if arrived else None,
        "group": sometimes(dice, 0.8, staff.group_for(dice, "Hardware")),
        "host_name": dice.code(f"{kind[0]}T-@@####") if kind in _COMPUTERS and arrived else None,
        "memory": dice.choice((8, 16, 16, 32, 64)) if kind in _COMPUTERS else None,
        "encrypted": kind in (*_COMPUTERS, *_PORTABLES) and arrived and dice.chance(0.85),
        "remote_wipe": kind in _PORTABLES and arrived and dice.chance(0.7),
    }


def assets(dice: Dice, staff: Staff) -> list[Draft]:
    tags = distinct(lambda: dice.code("FA-######"), _ASSETS)
    return sorted(({"tag": tag, **_asset(dice, staff)} for tag in tags), key=lambda draft: draft["created"])


def _asset(dice: Dice, staff: Staff) -> Draft:
    listed = words("holdings")["assets"]
    category = dice.choice(list(listed))
    name, price = dice.choice(list(listed[category].items()))
    state = dice.weighted({"In use": 52, "In stock": 18, "Retired": 12, "In repair": 10, "On order": 8})
    quantity = 1 if price > 2000 else dice.choice((1, 1, 2, 3, 4, 5, 6, 8, 10, 12, 20, 25))
    state = "In use" if (category, state) == ("Licence", "In repair") else state
    keeper = dice.choice(staff.colleagues)
    owner = sometimes(dice, 0.95 if state == "In use" else 0.5, keeper)
    draft = _holding(dice, state, _bought(dice, state), 100 * price * quantity, owner and owner["department"])
    draft |= {
        "name": name,
        "category": category,
        "owner": owner,
        "location": sometimes(dice, 0.9, keeper["location"]),
        "quantity": quantity,
        "insured": category == "Vehicle" or dice.chance(0.35),
        "inspection": sometimes(dice, 0.8, dice.choice(("Monthly", "Quarterly", "Yearly"))),
    }
    intangible = dict.fromkeys(("condition", "inspection", "comments")) | {"insured": False}
    return draft | intangible if category == "Licence" else draft


def _bought(dice: Dice, state: str) -> date:
    least, most = {"On order": (0, 30), "In stock": (0, 700), "Retired": (900, 1800)}.get(state, (10, 1300))
    return earlier(dice, TODAY, least, most)


def _holding(dice: Dice, state: str, bought: date, price: int, department: Draft | None) -> Draft:
    """What hardware and assets have in common: their purchase and their upkeep."""
    arrived = state != "On order"
    return {
        "state": state,
        "department": department,
        "cost": round(price * dice.uniform(0.85, 1.05)),
        "cost_centre": department and sometimes(dice, 0.9, department["cost_centre"]),
        "vendor": sometimes(dice, 0.9, dice.choice(VENDORS)),
        "purchase_order": sometimes(dice, 0.85, dice.code("PO-######")),
        "purchased": bought,
        "ownership": sometimes(dice, 0.95, dice.weighted({"Owned": 7, "Leased": 3})),
        "lease_end": dice.day(bought, TODAY) if state == "Retired" else later(dice, TODAY, 30, 900),
        "condition": _condition(dice, state, bought) if arrived else None,
        "last_audit": sometimes(dice, 0.75 * arrived, earlier(dice, TODAY, 0, min(age(bought), 500))),
        "comments": sometimes(dice, 0.45, phrase(dice, words("holdings")["comments"][state])),
        "created": bought,
    }


def _condition(dice: Dice, state: str, bought: date) -> str:
    if state in ("In repair", "Retired"):
        return dice.choice(("Damaged", "Worn"))
    return "New" if age(bought) < 180 else dice.weighted({"Good": 14, "Worn": 5, "Damaged": 1})
