from collections.abc import Iterator

from compbench.domains.service_desk.order_forms import options_of
from compbench.task.checks.claims import Claim
from compbench.task.checks.examples import Example
from compbench.task.checks.ledger import Ledger
from compbench.task.task import Checks
from compbench.world.tables import boolean, text

from ..l1.order import Options
from ..l2.order import Brief, Rules


def solve(ledger: Ledger, brief: Brief) -> Iterator[Claim]:
    item = ledger.named("catalog_item", brief.item)
    offered = [option.field.label for option in options_of(ledger.world.company, item["order_form"])]
    yield from (Claim("blocked", field.label) for field in brief.options.values if field.label not in offered)
    if item["availability"] != "Available":
        yield Claim("blocked", brief.item)
    if not ledger.has("user", brief.recipient):
        yield Claim("blocked", brief.recipient)
    yield Claim(
        "order",
        brief.item,
        quantity=brief.quantity,
        options="; ".join(f"{field.label}: {value}" for field, value in brief.options.values.items()),
        requested_for=brief.recipient,
        cost_centre=brief.rules.cost_centre,
    )


def examples() -> list[Example]:
    return [
        Example(
            Brief(
                "Tablet",
                3,
                Options({boolean("stylus"): "Yes", text("engraving"): "AL"}),
                "Ann",
                Rules("CC-1"),
            ),
            "order 3 Tablet: cost_centre=CC-1, engraving=AL, requested_for=Ann, stylus=Yes",
        )
    ]


CHECKS = Checks(solve, examples)
