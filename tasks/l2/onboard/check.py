import re
from collections.abc import Iterator
from datetime import date

from compbench.authoring import Claim, Example, Ledger
from compbench.domains.office import Person

from .workflow import Brief, Laptops, Rules


def solve(ledger: Ledger, brief: Brief) -> Iterator[Claim]:
    hire, rules = brief.hire, brief.rules
    name = {"first_name": hire.first_name, "last_name": hire.last_name, "user_id": hire.user_id}
    job = {"title": brief.title, "department": brief.department, "manager": brief.manager}
    yield Claim("create", "user", **name, **job, location=brief.office, start_date=brief.start)
    told = re.findall(r'"(.+?)" for (.+?)(?:, (?:and )?(?=")|$)', str(rules.laptops))
    laptops = {whom: item for item, whom in told}
    laptop = laptops.get(brief.department, laptops["any other department"])
    yield Claim("order", laptop, quantity=1, requested_for="the new user", cost_centre=rules.cost_centre)
    model = ledger.row("model", ledger.named("catalog_item", laptop)["model"])
    device = {"tag": brief.tag, "serial_number": brief.serial, "model": model}
    yield Claim("create", "hardware", **device, state="On order", assigned_to="the new user")


def examples() -> Iterator[Example]:
    hire = Person("Ann", "Lee", "alee", "ann@example.com")
    rules = Rules(Laptops({"Legal": "Travel Laptop"}, otherwise="Sales Laptop"), "CC-1")
    records = {"catalog_item": "name | model\nSales Laptop | M1\nTravel Laptop | M2"}
    for department, laptop, model in [("Legal", "Travel Laptop", "M2"), ("Finance", "Sales Laptop", "M1")]:
        brief = Brief(hire, "Clerk", department, "Oslo", "Bo", date(2026, 4, 1), "T1", "S1", rules)
        result = f"""
            create user: department={department}, first_name=Ann, last_name=Lee, location=Oslo, manager=Bo, \
                start_date=2026-04-01, title=Clerk, user_id=alee
            order 1 {laptop}: cost_centre=CC-1, requested_for=the new user
            create hardware: assigned_to=the new user, model={model}, serial_number=S1, state=On order, tag=T1
        """
        yield Example(brief, result, records)
