"""Order a catalog item for a colleague, on the cost centre that such orders go to."""

from dataclasses import dataclass

from compbench.domains.office.filler.codes import COST_CENTRE
from compbench.domains.office.filler.names import stranger
from compbench.domains.service_desk.order_forms import ORDER_FORMS, options_of
from compbench.task.desk import Desk
from compbench.task.scene import Scene
from compbench.task.task import Workflow
from compbench.world.company import Company
from compbench.world.dice import Dice
from compbench.world.query import where

from .. import gaps
from ..l1.order import ITEMS, Options, draw_options
from .snags import Snag, with_twins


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


def stage(scene: Scene, item: str, snag: Snag) -> Brief:
    dice, listed = scene.dice, scene.pick(where("catalog_item", name=item))
    form, offered = ORDER_FORMS[listed["order_form"]], options_of(scene.company, listed["order_form"])
    asked = dice.sample(offered, dice.randint(3, len(offered)))
    recipient = scene.pick(where("user", active=True)).name
    if snag == "absent":
        asked[0] = dice.choice([option for option in form if option not in offered])
    elif snag and dice.chance(0.5):
        scene.update(listed, availability=dice.choice(("Discontinued", "Out of stock")))
    elif snag:
        recipient = stranger(scene.world, "user", recipient, dice)
    options = draw_options(scene, dice.sample(asked, len(asked)))
    if snag == "absent" and options.values[asked[0].field] == "No":  # which could be had without the option
        options = Options({**options.values, asked[0].field: "Yes"})
    return Brief(item, dice.randint(1, 10), options, recipient, scene.rules)


def perform(desk: Desk, brief: Brief) -> None:
    delivery = {"requested_for": brief.recipient, "cost_centre": brief.rules.cost_centre}
    desk.order(brief.item, brief.quantity, brief.options.by_name, **delivery)


STEPS = """
    Place an order for a colleague.
    1. Go to {menu[/catalog]} and open "{item}".
    2. Set the quantity to {quantity}, and choose these options. The others keep their defaults.
    {options}
    3. At checkout, set {label[request.requested_for]} to {recipient} and {label[request.cost_centre]} to \
{rules.cost_centre}. Leave the rest as it is.
"""

WORKFLOW = Workflow(
    "order", with_twins("item", ITEMS), stage, perform, STEPS, (gaps.ITEM, gaps.OPTIONS, gaps.RECIPIENT)
)
