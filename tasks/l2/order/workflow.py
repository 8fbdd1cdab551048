"""Order a catalog item for a colleague, on the cost centre that such orders go to."""

from dataclasses import dataclass

from compbench.authoring import Company, Desk, Dice, Scene, Workflow, where
from compbench.domains.office import COST_CENTRE, missing_name
from compbench.domains.service_desk import ORDER_FORMS, options_of

from ... import gaps
from ...l1.order import ITEMS, Options, draw_options
from ..infeasible_variants import Obstacle, with_infeasible


@dataclass(frozen=True)
class Rules:
    cost_centre: str


def draw_rules(dice: Dice, company: Company) -> Rules:
    return Rules(dice.code(COST_CENTRE))


@dataclass(frozen=True)
class Brief:
    item: str
    quantity: int
    options: Options
    recipient: str
    rules: Rules


def stage(scene: Scene, item: str, obstacle: Obstacle) -> Brief:
    dice, listed = scene.dice, scene.pick(where("catalog_item", name=item))
    form, offered = ORDER_FORMS[listed["order_form"]], options_of(scene.company, listed["order_form"])
    asked = dice.sample(offered, dice.randint(3, len(offered)))
    recipient = scene.pick(where("user", active=True)).name
    if obstacle == "absent":
        asked[0] = dice.choice([option for option in form if option not in offered])
    elif obstacle and dice.chance(0.5):
        scene.update(listed, availability=dice.choice(("Discontinued", "Out of stock")))
    elif obstacle:
        recipient = missing_name(scene, "user", recipient)
    options = draw_options(scene, dice.sample(asked, len(asked)))
    # "No" could be had without the option.
    if obstacle == "absent" and options.values[asked[0].field] == "No":
        options = Options({**options.values, asked[0].field: "Yes"})
    return Brief(item, dice.randint(1, 10), options, recipient, scene.rules)


def perform(desk: Desk, brief: Brief) -> None:
    delivery = {"requested_for": brief.recipient, "cost_centre": brief.rules.cost_centre}
    desk.order(brief.item, brief.quantity, brief.options.by_name, **delivery)


VARIANTS = with_infeasible("item", ITEMS)
WORKFLOW = Workflow("order", VARIANTS, stage, perform, gaps=(gaps.ITEM, gaps.OPTIONS, gaps.RECIPIENT))
