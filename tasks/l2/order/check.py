from collections.abc import Iterator

from compbench.authoring import Claim, Example, Ledger, boolean, text
from compbench.domains.service_desk import options_of

from ...l1.order import Options
from .workflow import Brief, Rules


def solve(ledger: Ledger, brief: Brief) -> Iterator[Claim]:
    item = ledger.named("catalog_item", brief.item)
    offered = [option.field.label for option in options_of(ledger.world.company, item["order_form"])]
    yield from (Claim("blocked", field.label) for field in brief.options.values if field.label not in offered)
    if item["availability"] != "Available":
        yield Claim("blocked", brief.item)
    if not ledger.has("user", brief.recipient):
        yield Claim("blocked", brief.recipient)
    options = "; ".join(f"{field.label}: {value}" for field, value in brief.options.values.items())
    delivery = {"requested_for": brief.recipient, "cost_centre": brief.rules.cost_centre}
    yield Claim("order", brief.item, quantity=brief.quantity, options=options, **delivery)


def examples() -> Iterator[Example]:
    options = Options({boolean("stylus"): "Yes", text("engraving"): "AL"})
    result = "order 3 Tablet: cost_centre=CC-1, engraving=AL, requested_for=Ann, stylus=Yes"
    yield Example(Brief("Tablet", 3, options, "Ann", Rules("CC-1")), result)
