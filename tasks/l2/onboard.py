"""Create a new hire's user, order the laptop for their role, and register it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta

from compbench.domains.office.filler.codes import ASSET_TAG, COST_CENTRE, SERIAL_NUMBER
from compbench.domains.office.filler.names import Person, newcomer
from compbench.domains.office.filler.organisation import JOB_TITLES
from compbench.task.desk import Desk
from compbench.task.scene import Scene
from compbench.task.task import Variant, Workflow
from compbench.world.clock import TODAY
from compbench.world.company import Company
from compbench.world.dice import Dice
from compbench.world.query import where

from .. import gaps

LAPTOPS = ("Standard Laptop", "Developer Laptop", "Travel Laptop", "Design Laptop", "Sales Laptop")


@dataclass(frozen=True)
class Laptops:
    by_department: Mapping[str, str]
    otherwise: str

    def __getitem__(self, department: str) -> str:
        return self.by_department.get(department, self.otherwise)

    def __str__(self) -> str:
        named = [f'"{item}" for {department}' for department, item in self.by_department.items()]
        return f'{", ".join(named)}, and "{self.otherwise}" for any other department'


@dataclass(frozen=True)
class Rules:
    laptops: Laptops
    cost_centre: str


def draw_rules(dice: Dice, company: Company) -> Rules:
    *named, otherwise = dice.sample(LAPTOPS, len(LAPTOPS))
    departments = sorted(dice.sample(list(JOB_TITLES), len(named)))
    return Rules(Laptops(dict(zip(departments, named, strict=True)), otherwise), dice.code(COST_CENTRE))


@dataclass(frozen=True)
class Brief:
    hire: Person
    title: str
    department: str
    office: str
    manager: str
    start: date
    tag: str
    serial: str
    rules: Rules


def stage(scene: Scene) -> Brief:
    dice, rules = scene.dice, scene.rules
    department = dice.choice(list(rules.laptops.by_department if dice.chance(0.6) else JOB_TITLES))
    return Brief(
        hire=newcomer(scene.world, dice),
        title=dice.choice(JOB_TITLES[department]),
        department=department,
        office=scene.pick(where("location", region=scene.region, type="Office")).name,
        manager=scene.pick(where("department", name=department))["head"],
        start=TODAY + timedelta(weeks=dice.randint(1, 8)),
        tag=scene.unused("hardware", "tag", ASSET_TAG),
        serial=scene.unused("hardware", "serial_number", SERIAL_NUMBER),
        rules=rules,
    )


def perform(desk: Desk, brief: Brief) -> None:
    user = desk.create(
        "user",
        first_name=brief.hire.first_name,
        last_name=brief.hire.last_name,
        user_id=brief.hire.user_id,
        title=brief.title,
        department=brief.department,
        location=brief.office,
        manager=brief.manager,
        start_date=brief.start,
    )
    laptop = brief.rules.laptops[brief.department]
    desk.conclude(f'The laptop for {brief.department} is "{laptop}".')
    desk.order(laptop, 1, {}, requested_for=user, cost_centre=brief.rules.cost_centre)
    (item,) = desk.find(where("catalog_item", name=laptop), "model")
    desk.create(
        "hardware",
        tag=brief.tag,
        serial_number=brief.serial,
        model=item["model"],
        state="On order",
        assigned_to=user,
    )


STEPS = """
    Onboard a new colleague. In each form, fill in only the fields that are named here.
    1. Go to {menu[/user/new]} and create their record:
       - {label[user.first_name]}: {hire.first_name}
       - {label[user.last_name]}: {hire.last_name}
       - {label[user.user_id]}: {hire.user_id}
       - {label[user.title]}: {title}
       - {label[user.department]}: {department}
       - {label[user.location]}: {office}
       - {label[user.manager]}: {manager}
       - {label[user.start_date]}: {start}
    2. Go to {menu[/catalog]} and order one laptop for them, with its default options.
       The item is {rules.laptops}.
       At checkout, set {label[request.requested_for]} to the new colleague.
       Also set {label[request.cost_centre]} to {rules.cost_centre}.
    3. In {menu[/catalog_item]}, open that laptop's record and note its {label[catalog_item.model]}.
    4. Go to {menu[/hardware/new]} and register the laptop:
       - {label[hardware.tag]}: {tag}
       - {label[hardware.serial_number]}: {serial}
       - {label[hardware.model]}: the one that you noted
       - {label[hardware.state]}: On order
       - {label[hardware.assigned_to]}: the new colleague
"""

WORKFLOW = Workflow("onboard", {"standard": Variant("memory")}, stage, perform, STEPS, (gaps.SERIAL_NUMBER,))
