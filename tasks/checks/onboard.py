import re
from collections.abc import Iterator
from datetime import date

from compbench.domains.office.filler.names import Person
from compbench.task.checks.claims import Claim
from compbench.task.checks.examples import Example
from compbench.task.checks.ledger import Ledger
from compbench.task.task import Checks

from ..l2.onboard import Brief, Laptops, Rules


def solve(ledger: Ledger, brief: Brief) -> Iterator[Claim]:
    hire, rules = brief.hire, brief.rules
    name = {"first_name": hire.first_name, "last_name": hire.last_name, "user_id": hire.user_id}
    job = {"title": brief.title, "department": brief.department, "manager": brief.manager}
    yield Claim("create", "user", **name, **job, location=brief.office, start_date=brief.start)
    laptops = {
        whom: item
        for item, whom in re.findall(r'"(.+?)" for (.+?)(?:, (?:and )?(?=")|$)', str(rules.laptops))
    }
    laptop = laptops.get(brief.department, laptops["any other department"])
    yield Claim("order", laptop, quantity=1, requested_for="the new user", cost_centre=rules.cost_centre)
    model = ledger.row("model", ledger.named("catalog_item", laptop)["model"])
    device = {"tag": brief.tag, "serial_number": brief.serial, "model": model}
    yield Claim("create", "hardware", **device, state="On order", assigned_to="the new user")


_HIRE = Person("Ann", "Lee", "alee", "ann@example.com")
_RULES = Rules(Laptops({"Legal": "Travel Laptop"}, otherwise="Sales Laptop"), "CC-1")
_ITEMS = """
    name          | model
    Sales Laptop  | M1
    Travel Laptop | M2
"""


def examples() -> list[Example]:
    return [
        Example(
            Brief(_HIRE, "Clerk", department, "Oslo", "Bo", date(2026, 4, 1), "T1", "S1", _RULES),
            f"""
            create user: department={department}, first_name=Ann, last_name=Lee, location=Oslo, manager=Bo, \
                start_date=2026-04-01, title=Clerk, user_id=alee
            order 1 {laptop}: cost_centre=CC-1, requested_for=the new user
            create hardware: assigned_to=the new user, model={model}, serial_number=S1, state=On order, tag=T1
            """,
            {"catalog_item": _ITEMS},
        )
        for department, laptop, model in [("Legal", "Travel Laptop", "M2"), ("Finance", "Sales Laptop", "M1")]
    ]


CHECKS = Checks(solve, examples)
