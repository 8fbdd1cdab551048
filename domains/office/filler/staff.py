"""The people: first the posts that the company has, then who holds them."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from compbench.authoring import TODAY, Company, Dice, Draft

from ..tables import CATEGORIES
from .draws import GO_LIVE, HISTORY, distinct, earlier, later, sometimes
from .names import Name, draw_name, enrol
from .organisation import JOB_TITLES
from .wording import BADGE, EMPLOYEE_NUMBER, words

_NAMESAKES = 20
_TEAM_SIZE = 12
_AGENT_TITLES = {
    "Senior": "Senior support engineer",
    "Intermediate": "Support engineer",
    "Junior": "Junior support engineer",
}


@dataclass(frozen=True)
class Staff:
    """Whom the other tables' records refer to."""

    users: list[Draft]
    groups: list[Draft]
    locations: list[Draft]

    @property
    def clerk(self) -> Draft:
        return self.users[0]

    @cached_property
    def colleagues(self) -> list[Draft]:
        return [user for user in self.users[1:] if user["active"]]

    @cached_property
    def agents(self) -> list[Draft]:
        return [user for user in self.users if "group" in user]

    def colleague(self, dice: Dice, day: date) -> Draft:
        """Someone who had started by that day, and is still here."""
        while (user := dice.choice(self.colleagues))["start_date"] > day:
            pass
        return user

    def group_for(self, dice: Dice, category: str) -> Draft:
        return dice.choice([group for group in self.groups if group["category"] == category])

    def member(self, dice: Dice, group: Draft) -> Draft:
        return dice.choice([agent for agent in self.agents if agent["group"] is group])


def hire(
    dice: Dice, company: Company, locations: list[Draft], departments: list[Draft], groups: list[Draft]
) -> Staff:
    """Fill every post. Departments get their heads, and groups their managers."""
    posts = [post for department in departments for post in _department_posts(dice, department)]
    it = next(department for department in departments if department["name"] == "IT Operations")
    posts += [post for group in groups for post in _group_posts(dice, group, it)]
    clerk = _post(dice, it, company.declared.clerk.name, it["head"])
    clerk["start_date"] = earlier(dice, GO_LIVE, 0, 300)
    users = [clerk, *sorted(posts, key=lambda post: post["start_date"])]

    taken_ids: set[str] = set()
    numbers = distinct(lambda: dice.code(EMPLOYEE_NUMBER), len(users))
    badges = distinct(lambda: dice.code(BADGE), len(users))
    for user, name, number, badge in zip(users, _names(dice, users), numbers, badges, strict=True):
        person = enrol(name, taken_ids, company.mail_domain)
        taken_ids.add(person.user_id)
        user |= vars(person) | _workplace(dice, locations)
        user["employee_number"] = None if user["employment_type"] == "Contractor" else number
        user["badge"] = None if user["work_pattern"] == "Remote" else badge
        user["created"] = max(user["start_date"], GO_LIVE)
    return Staff(users, groups, locations)


def _post(dice: Dice, department: Draft, title: str, manager: Draft | None) -> Draft:
    """A permanent post, held since before the oldest work, so that its holder may appear in any of it."""
    return {
        "title": title,
        "department": department,
        "manager": manager,
        "active": True,
        "employment_type": "Employee",
        "start_date": earlier(dice, HISTORY, 30, 2800),
        "cost_centre": sometimes(dice, 0.9, department["cost_centre"]),
    }


def _department_posts(dice: Dice, department: Draft) -> Iterator[Draft]:
    name = department["name"]
    size = words("organisation")["departments"][name]["size"] + dice.randint(-4, 4)
    head = department["head"] = _post(dice, department, f"Head of {name}", None) | {"vip": True}
    leads = [_post(dice, department, f"{name} team lead", head) for _ in range(size // _TEAM_SIZE)]
    yield from (head, *leads)
    for _ in range(size):
        manager = sometimes(dice, 0.95, dice.choice([head, *leads]))
        yield _post(dice, department, dice.choice(JOB_TITLES[name]), manager) | _terms(dice)


def _terms(dice: Dice) -> Draft:
    kind = dice.weighted({"Employee": 72, "Contractor": 19, "Intern": 9})
    start = earlier(dice, TODAY, 7, {"Employee": 3200, "Contractor": 900, "Intern": 300}[kind])
    active = dice.chance(0.94)
    return {
        "active": active,
        "vip": kind == "Employee" and dice.chance(0.05),
        "employment_type": kind,
        "start_date": start,
        "contract_end": later(dice, TODAY, 20, 540) if active else dice.day(start, TODAY),
    }


def _group_posts(dice: Dice, group: Draft, department: Draft) -> Iterator[Draft]:
    # The first is a senior, who manages the rest.
    for seniority in [*_AGENT_TITLES] * 3 + ["Intermediate"] * dice.randint(0, 1):
        post = _post(dice, department, _AGENT_TITLES[seniority], group.get("manager", department["head"]))
        post |= {
            "group": group,
            "skill": group["category"] if dice.chance(0.4) else dice.choice(CATEGORIES),
            "seniority": seniority,
            "on_call": dice.chance(0.3),
        }
        group.setdefault("manager", post)
        yield post


def _names(dice: Dice, users: list[Draft]) -> list[Name]:
    """All different, but for some pairs in different departments. The clerk, who comes first, is in none."""
    names = distinct(lambda: draw_name(dice), len(users))
    shuffled = dice.sample(range(1, len(users)), len(users) - 1)
    pairs = zip(shuffled[::2], shuffled[1::2], strict=False)
    apart = [(a, b) for a, b in pairs if users[a]["department"] is not users[b]["department"]]
    for a, b in apart[:_NAMESAKES]:
        names[b] = names[a]
    return names


def _workplace(dice: Dice, locations: list[Draft]) -> Draft:
    location = dice.choices(locations, [location["desks"] or 15 for location in locations])[0]
    region = words("organisation")["regions"][location["region"]]
    local_language = words("organisation")["languages"].get(location["country"], "English")
    pattern = dice.weighted({"Hybrid": 45, "On site": 35, "Remote": 20})
    return {
        "location": location,
        "work_pattern": pattern,
        "desk": None if pattern == "Remote" else f"{dice.randint(1, 6)}{dice.code('@-##')}",
        "phone": sometimes(dice, 0.85, dice.code(dice.choice(region["phones"]))),
        "mobile": sometimes(dice, 0.65, dice.code(dice.choice(region["mobiles"]))),
        "language": sometimes(dice, 0.9, local_language if dice.chance(0.7) else "English"),
        "notify_by": sometimes(dice, 0.9, dice.weighted({"Email": 5, "Chat": 3, "Text message": 2})),
    }
