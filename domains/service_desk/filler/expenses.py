"""Expense lines."""

from datetime import date

from compbench.authoring import Dice, Draft
from compbench.domains.office.filler.draws import age, days, distinct, dollars, earlier, existing, sometimes
from compbench.domains.office.filler.staff import Staff
from compbench.domains.office.filler.wording import phrase

from ..tables.property import VENDORS
from .wording import words

_PROJECTS = 40
_CLAIMS = 410
_BOUGHT_FROM_VENDORS = ("Equipment", "Project", "Software")


def expenses(dice: Dice, staff: Staff, changes: list[Draft], assets: list[Draft]) -> list[Draft]:
    """No two have the same summary, so that only planted lines are duplicates."""

    def subject(category: str) -> tuple[str, str]:
        city = dice.choice(staff.locations)["city"]
        return category, phrase(dice, words("expenses")[category]["summaries"], city=city)

    everyday = ("Equipment", "Meals", "Software", "Training", "Travel")
    subjects = distinct(lambda: subject("Project"), _PROJECTS)
    subjects += distinct(lambda: subject(dice.choice(everyday)), _CLAIMS)
    dice.shuffle(subjects)
    lines: list[Draft] = [
        _expense(dice, staff, category, day) | {"summary": summary}
        for (category, summary), day in zip(subjects, days(dice, len(subjects)), strict=True)
    ]
    for line in lines:
        if line["category"] in _BOUGHT_FROM_VENDORS and dice.chance(0.5):
            line["change"] = existing(dice, changes, line["created"])
        if line["category"] == "Equipment" and dice.chance(0.6):
            line["asset"] = existing(dice, assets, line["created"])
    return lines


def _expense(dice: Dice, staff: Staff, category: str, day: date) -> Draft:
    spent = earlier(dice, day, 0, 12)
    user, invoiced = staff.colleague(dice, spent), category in _BOUGHT_FROM_VENDORS and dice.chance(0.75)
    least, most = words("expenses")[category]["dollars"]
    is_round = category == "Project"
    amount = dollars(dice, least, most, 100) if is_round else dice.randint(100 * least, 100 * most)
    recent = {"Pending": 6, "Approved": 3, "Rejected": 1}
    older = {"Paid": 14, "Approved": 3, "Rejected": 2, "Pending": 1}
    state = dice.weighted(recent if age(day) < 60 else older)
    return {
        "state": state,
        "category": category,
        "amount": amount,
        "date": spent,
        "user": user,
        "department": user["department"],
        "cost_centre": sometimes(dice, 0.9, user["department"]["cost_centre"]),
        "payment": "Invoice" if invoiced else dice.choice(("Company card", "Reimbursement")),
        "vendor": dice.choice(VENDORS) if category in _BOUGHT_FROM_VENDORS else None,
        "invoice": dice.code("INV-######") if invoiced else None,
        "expected_return": round(amount * dice.uniform(1.1, 3.2) / 10_000) * 10_000,
        "recurring": category == "Software" and dice.chance(0.6),
        "approver": None if state == "Pending" else user["manager"] or staff.colleague(dice, day),
        "receipt": dice.chance(0.95 if state == "Paid" else 0.55),
        "comments": sometimes(dice, 0.4, phrase(dice, words("expenses")["comments"][state])),
        "created": day,
    }
