"""Order a catalog item, with a quantity and options of every kind."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from compbench.authoring import Desk, Field, Kind, Scene, atomic, where
from compbench.domains.service_desk import Option, options_of, words

from .. import gaps

ITEMS = {
    "chair": "Ergonomic Chair",
    "developer-laptop": "Developer Laptop",
    "dock": "Docking Station",
    "headset": "Conference Headset",
    "licence": "Diagram Suite Licence",
    "monitor": "27-inch Monitor",
    "phone": "Company Phone",
    "tablet": "Field Tablet",
    "workstation": "Workstation",
}


@dataclass(frozen=True)
class Options:
    values: Mapping[Field, str]

    @property
    def by_name(self) -> dict[str, str]:
        return {field.name: value for field, value in self.values.items()}

    def __format__(self, style: str) -> str:
        if style == "prose":
            return ", ".join(f'{field.label} "{value}"' for field, value in self.values.items())
        return "\n".join(f"- {field.label}: {value}" for field, value in self.values.items())


@dataclass(frozen=True)
class Brief:
    item: str
    quantity: int
    options: Options


def stage(scene: Scene, item: str) -> Brief:
    form = scene.pick(where("catalog_item", name=item))["order_form"]
    while True:
        options = draw_options(scene, options_of(scene.company, form))
        if scene.may_ask(*options.values.values()):
            return Brief(item, scene.dice.randint(1, 10), options)


def draw_options(scene: Scene, options: Sequence[Option]) -> Options:
    return Options({option.field: _draw(scene, option.field) for option in options})


def _draw(scene: Scene, field: Field) -> str:
    if field.kind is Kind.TEXT:
        return f"{scene.dice.choice(words('catalog')['typed_options'][field.name])} {scene.dice.code('@##')}"
    return scene.dice.choice(field.choices or ("Yes", "No"))


def perform(desk: Desk, brief: Brief) -> None:
    desk.order(brief.item, brief.quantity, brief.options.by_name)


GOALS = (
    'Order {quantity} of "{item}" from the service catalog, with these options.\n{options}\n'
    "Leave the checkout details as they are.",
    'Place a catalog order for yourself: "{item}", quantity {quantity}, configured as follows.\n{options}\n'
    "The checkout needs no other details.",
    'We need {quantity} of the catalog item "{item}", with {options:prose}. '
    "Order it in your own name, and leave the checkout details as they are.",
)

TASKS = [
    atomic("order", variant, partial(stage, item=item), perform, GOALS, gaps.OPTIONS)
    for variant, item in ITEMS.items()
]
