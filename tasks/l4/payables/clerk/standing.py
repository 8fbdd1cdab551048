"""What the financial controller's standing instructions come to."""

from dataclasses import dataclass, field
from decimal import Decimal

from compbench.authoring import ShiftDesk, as_dollars

from .reading import money


@dataclass
class Standing:
    reviews: dict[str, Decimal] = field(default_factory=dict)
    """By budget holder, the total above which an invoice goes for review."""
    doubted: set[str] = field(default_factory=set)
    """The people whose deliveries are not to be paid for."""
    recalled: set[str] = field(default_factory=set)
    """Those for whose deliveries today's payments are to be claimed back."""
    retentions: dict[str, int] = field(default_factory=dict)
    """By legal entity, the percentage to keep back on monthly services."""
    released: dict[str, int] = field(default_factory=dict)
    """Those that have ended, and are to be paid out."""

    def __str__(self) -> str:
        return " ".join(
            [
                *(f"{name}'s invoices over {money(it)} go for review." for name, it in self.reviews.items()),
                *(f"Hold what {name} booked in." for name in sorted(self.doubted)),
                *(
                    f"Recover what was paid for deliveries booked by {name}."
                    for name in sorted(self.recalled)
                ),
                *(f"Keep back {it}% on the services of {name}." for name, it in self.retentions.items()),
                *(f"The {it}% kept back for {name} is to be paid." for name, it in self.released.items()),
            ]
        )


def read_standing(desk: ShiftDesk, controller: str) -> Standing:
    now = Standing()
    for it in (each for each in desk.instructions if desk.colleague(each.message) == controller):
        match it.name, it.slots:
            case "review", {"person": person, "amount": above}:
                now.reviews[person] = as_dollars(above)
            case "review_ended", {"person": person}:
                now.reviews.pop(person, None)
            case "doubt", {"person": person}:
                now.doubted.add(person)
            case "cleared", {"person": person}:
                now.doubted.discard(person)
            case "recall", {"person": person}:
                now.recalled.add(person)
            case "retention", {"entity": entity, "percent": percent}:
                now.retentions[entity] = int(percent)
            case "release", {"entity": entity}:
                now.released[entity] = now.retentions.pop(entity)
    return now
