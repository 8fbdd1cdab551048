"""Find what a colleague ordered, and order the same for someone else."""

from collections import Counter
from dataclasses import dataclass, replace

from compbench.authoring import Company, Desk, Dice, Record, Scene, Variant, Workflow, dollars, where
from compbench.domains.office import COST_CENTRE
from compbench.domains.service_desk import chosen_options, configure, options_of

from ... import gaps
from ...l1.order import ITEMS, draw_options
from ..record_picks import Pick

PICKS = (
    Pick("with the latest date in {}", "created", last=True),
    Pick("with the earliest date in {}", "created", last=False),
    Pick("with the highest {}", "price", last=True),
)


@dataclass(frozen=True)
class Rules:
    pick: Pick
    cost_centre: str


def draw_rules(dice: Dice, company: Company) -> Rules:
    return Rules(dice.choice(PICKS).labelled(company.tables["requested_item"]), dice.code(COST_CENTRE))


@dataclass(frozen=True)
class Brief:
    colleague: str
    recipient: str
    rules: Rules


def stage(scene: Scene, item: str) -> Brief:
    """Four old orders become the colleague's. One is made the item, and one is cancelled."""
    dice, pick, listed = scene.dice, scene.rules.pick, scene.row(Record("catalog_item", item))
    options = draw_options(scene, options_of(scene.company, listed["order_form"])).by_name
    line = configure(scene.company, listed, {**options, "quantity": str(dice.randint(1, 4))})
    past = scene.find(where("requested_item"), "request", "requested_for", "state", "created", "price")
    customers, sizes = {old["requested_for"] for old in past}, Counter(old["request"] for old in past)
    alone = [old for old in past if sizes[old["request"]] == 1 and old["state"] == "Delivered"]
    while True:
        target, cancelled, *kept = dice.sample(alone, 4)
        target = replace(target, fields={**target.fields, "price": dollars(line.price)})
        if pick.candidates([target, *kept]) == [target]:
            break
    while True:
        colleague, recipient = scene.sample(where("user", active=True), 2, "name")
        if colleague.name not in customers:
            break
    for old in (target, cancelled, *kept):
        details = {"requested_for": colleague, "state": "Cancelled" if old is cancelled else "Delivered"}
        scene.update(old, **details)
        scene.update(Record("request", old["request"]), **details)
    scene.update(target, item=item, quantity=line.quantity, options=line.options, price=target["price"])
    scene.update(Record("request", target["request"]), total=dollars(line.price * line.quantity))
    return Brief(colleague.name, recipient.name, scene.rules)


def perform(desk: Desk, brief: Brief) -> None:
    rules, delivered = brief.rules, where("requested_item", requested_for=brief.colleague, state="Delivered")
    (model,) = rules.pick.candidates(desk.find(delivered, "item", "quantity", "options", rules.pick.field))
    desk.conclude(f"{model} is the one {rules.pick}.")
    delivery = {"requested_for": brief.recipient, "cost_centre": rules.cost_centre}
    desk.order(model["item"], int(model["quantity"]), chosen_options(model["options"]), **delivery)


VARIANTS = {name: Variant("retrieval", {"item": item}) for name, item in ITEMS.items()}
WORKFLOW = Workflow("same-as-colleague", VARIANTS, stage, perform, gaps=(gaps.RECIPIENT,))
