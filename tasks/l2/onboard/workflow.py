"""Create a new hire's user, order the laptop for their role, and register it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta

from compbench.authoring import TODAY, Company, Desk, Dice, Scene, Variant, Workflow, where
from compbench.domains.office import ASSET_TAG, COST_CENTRE, JOB_TITLES, SERIAL_NUMBER, Person, newcomer

from ... import gaps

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
        hire=newcomer(scene),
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
    hire = brief.hire
    name = {"first_name": hire.first_name, "last_name": hire.last_name, "user_id": hire.user_id}
    post = {"title": brief.title, "department": brief.department, "location": brief.office}
    user = desk.create("user", **name, **post, manager=brief.manager, start_date=brief.start)
    laptop = brief.rules.laptops[brief.department]
    desk.conclude(f'The laptop for {brief.department} is "{laptop}".')
    desk.order(laptop, 1, {}, requested_for=user, cost_centre=brief.rules.cost_centre)
    (item,) = desk.find(where("catalog_item", name=laptop), "model")
    device = {"tag": brief.tag, "serial_number": brief.serial, "model": item["model"]}
    desk.create("hardware", **device, state="On order", assigned_to=user)


WORKFLOW = Workflow("onboard", {"standard": Variant("memory")}, stage, perform, gaps=(gaps.SERIAL_NUMBER,))
