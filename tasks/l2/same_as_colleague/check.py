from collections.abc import Iterator

from compbench.authoring import Claim, Example, Ledger, only

from ..check_rules import picked, saying
from .workflow import PICKS, Brief, Rules


def solve(ledger: Ledger, brief: Brief) -> Iterator[Claim]:
    colleague = ledger.named("user", brief.colleague)
    theirs = ledger.rows("requested_item", requested_for=colleague, state="Delivered")
    match = only(picked(ledger, theirs, brief.rules.pick), "the order to match")
    item = ledger.row("catalog_item", match["item"])["name"]
    delivery = {"requested_for": brief.recipient, "cost_centre": brief.rules.cost_centre}
    yield Claim("order", item, quantity=match["quantity"], options=match["options"], **delivery)


_ORDERS = """
    number | requested_for | state     | item    | quantity | price     | created    | options
    R1     | Ann           | Delivered | Phone   | 9        | $900.00   | 2026-01-01 | Colour: Blue
    R2     | Ann           | Delivered | Dock    | 2        | $200.00   | 2024-12-31 | Cable: HDMI
    R3     | Ann           | Delivered | Tablet  | 1        | $1,050.00 | 2025-06-01 | Colour: Green
    R4     | Ann           | Cancelled | Monitor | 1        | $2,000.00 | 2026-02-01 | Cable: USB-C
    R5     | Bo            | Delivered | Monitor | 1        | $3,000.00 | 2024-01-01 | Cable: USB-C
"""


def examples() -> Iterator[Example]:
    for words, same in [
        ("latest", "9 Phone: colour=Blue"),
        ("earliest", "2 Dock: cable=HDMI"),
        ("highest", "1 Tablet: colour=Green"),  # though the phones cost more in all
    ]:
        brief = Brief(colleague="Ann", recipient="Bo", rules=Rules(saying(words, PICKS), "CC-1"))
        yield Example(brief, f"order {same}, cost_centre=CC-1, requested_for=Bo", {"requested_item": _ORDERS})
