"""Use the shell's menus: open a module, or impersonate a colleague."""

from collections import Counter
from dataclasses import dataclass

from compbench.authoring import Condition, Desk, Op, Record, Scene, atomic, where

from .. import gaps


@dataclass(frozen=True)
class Destination:
    trail: tuple[str, ...]
    path: str

    def __format__(self, style: str) -> str:
        if style == "prose":
            return ", under ".join(f'"{label}"' for label in reversed(self.trail))
        return " > ".join(self.trail)


@dataclass(frozen=True)
class ModuleBrief:
    module: Destination


def stage_module(scene: Scene) -> ModuleBrief:
    path = scene.dice.choice([path for path in scene.company.trails if scene.may_ask(path)])
    return ModuleBrief(Destination(scene.company.trails[path], path))


def open_module(desk: Desk, brief: ModuleBrief) -> None:
    desk.open_module(brief.module.path)


MODULE_GOALS = (
    "In the application menu, open {module}, and leave that page as it is.",
    "Find the menu entry {module:prose}. Open it, and stay on that page.",
    "Take me to the module {module:prose}. It should be the page on screen when you finish.",
)


@dataclass(frozen=True)
class Colleague:
    name: str
    department: str | None
    """Given when someone else has the same name."""

    def find(self, desk: Desk) -> Record:
        if not self.department:
            return Record("user", self.name)
        (user,) = desk.find(where("user", name=self.name, department=self.department))
        return user

    def __str__(self) -> str:
        return f"{self.name} of the {self.department} department" if self.department else self.name


@dataclass(frozen=True)
class UserBrief:
    colleague: Colleague


def stage_user(scene: Scene) -> UserBrief:
    users = scene.find(where("user", Condition("department", Op.FILLED)), "name", "department", "active")
    bearers, namesake = Counter(user["name"] for user in users), scene.dice.chance(0.35)
    scene.dice.shuffle(users)
    fit = (user for user in users if (bearers[user["name"]] > 1) == namesake and user["active"] == "Yes")
    user = next(user for user in fit if user != scene.clerk and scene.may_ask(user))
    return UserBrief(Colleague(user["name"], user["department"] if namesake else None))


def impersonate(desk: Desk, brief: UserBrief) -> None:
    desk.impersonate(brief.colleague.find(desk))


USER_GOALS = (
    "Impersonate {colleague}, and do not end the impersonation.",
    "I need to see the application as {colleague} sees it. Impersonate them, and leave it that way.",
    "Switch to impersonating {colleague}. You should still be acting as them when you finish.",
)

TASKS = [
    atomic("menu", "module", stage_module, open_module, MODULE_GOALS, gaps.MODULE, browser_only=True),
    atomic("menu", "impersonate", stage_user, impersonate, USER_GOALS, gaps.COLLEAGUE, browser_only=True),
]
