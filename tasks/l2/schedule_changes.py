"""Set the times of a team's changes, inside a window. Every schedule that meets the rules passes."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from itertools import product

from compbench.domains.service_desk.tables.service import LEVELS
from compbench.task.desk import Booking, Desk, Window
from compbench.task.scene import Scene
from compbench.task.task import Variant, Workflow
from compbench.world.clock import TODAY
from compbench.world.company import Company
from compbench.world.dice import Dice
from compbench.world.query import Query, where
from compbench.world.values import spell

from .. import gaps

RISKS = ("High", "Moderate", "Low")
REGIMES = ("basic", "gap", "impact")


@dataclass(frozen=True)
class Sequencing:
    largest_gap: int | None
    by_impact: bool

    def __str__(self) -> str:
        gap = f"leave at most {self.largest_gap} minutes between the end of one and the start of the next"
        order = "a change of higher impact (1 is the highest) must come before any of lower impact"
        if self.largest_gap is None:
            return "Any order will do, and gaps may be of any length."
        return f"{gap.capitalize()}, and {order}." if self.by_impact else f"Any order will do, but {gap}."


@dataclass(frozen=True)
class Rules:
    minutes: Mapping[str, int]
    """By risk."""
    sequencing: Sequencing
    code: str


def draw_rules(dice: Dice, company: Company, regime: str | None = None) -> Rules:
    regime = regime or dice.choice(REGIMES)
    minutes = {
        risk: dice.randrange(least, least + 150, 5) for risk, least in zip(RISKS, (330, 180, 30), strict=True)
    }
    largest_gap = None if regime == "basic" else dice.randrange(15, 125, 5)
    return Rules(minutes, Sequencing(largest_gap, regime == "impact"), dice.code("CAB-@@###"))


@dataclass(frozen=True)
class Brief:
    team: str
    opens: str
    closes: str
    wish: str
    rules: Rules


def stage(scene: Scene, size: int, narrow: bool, repair: bool, mixed: bool) -> Brief:
    dice, team = scene.dice, scene.pick(Query("group"))
    risks = (
        dice.sample([*RISKS, *dice.choices(RISKS, k=size - 3)], size)
        if mixed
        else [dice.choice(RISKS)] * size
    )
    impacts = dice.sample([*LEVELS, *dice.choices(LEVELS, k=size - 3)], size)
    lengths = [timedelta(minutes=scene.rules.minutes[risk]) for risk in risks]
    opens = datetime.combine(
        TODAY + timedelta(dice.randint(7, 90)), time(dice.randrange(24), dice.choice((0, 30)))
    )
    slack = timedelta(minutes=dice.randrange(0, 35, 5)) if narrow else timedelta(hours=dice.randint(48, 120))
    closes = opens + sum(lengths, slack)
    for change in scene.find(where("change", group=team, state="Assess")):
        scene.update(change, state="New")
    # To be repaired, the changes all begin within minutes of one another, so that they are sure to clash.
    clash = opens + timedelta(minutes=dice.randrange(-120, 120, 5))
    changes = scene.sample(where("change", group=team), size, "number")
    for change, risk, impact in zip(changes, risks, impacts, strict=True):
        start = clash + timedelta(minutes=dice.randrange(0, 30, 5))
        end = start + timedelta(minutes=dice.randrange(60, 480, 30))
        times = {"start": start, "end": end} if repair else {"start": None, "end": None}
        scene.update(change, state="Assess", risk=risk, impact=impact, **times)
    wish = (
        "Their planned times clash, and need putting right." if repair else "They have no planned times yet."
    )
    return Brief(team.name, spell(opens), spell(closes), wish, scene.rules)


def perform(desk: Desk, brief: Brief) -> None:
    rules, window = brief.rules, Window(*map(datetime.fromisoformat, (brief.opens, brief.closes)))
    changes = desk.find(where("change", group=brief.team, state="Assess"), "risk", "impact")
    ranks = {
        change: LEVELS.index(change["impact"]) if rules.sequencing.by_impact else 0 for change in changes
    }
    bookings, start = [], window.opens
    for change in sorted(changes, key=ranks.__getitem__):
        end = start + timedelta(minutes=rules.minutes[change["risk"]])
        desk.conclude(f"{change} takes {rules.minutes[change['risk']]} minutes, from {start:%H:%M}.")
        bookings.append(Booking(change, start, end, ranks[change]))
        start = end
    desk.schedule(bookings, window, rules.sequencing.largest_gap)
    for booking in reversed(bookings):
        desk.annotate(booking.record, rules.code)


STEPS = """
    Schedule the changes that the {team} team is assessing. {wish}
    1. In {menu[/change]}, list the records whose {label[change.group]} is {team} and whose \
{label[change.state]} is Assess. Note each one's {label[change.risk]} and {label[change.impact]}.
    2. Set the {label[change.start]} and {label[change.end]} of each, and no other field, by these rules:
       - All of them lie in the window from {opens} to {closes}.
       - No two overlap, though one may start at the minute that another ends. Other changes do not matter.
       - Each lasts exactly {rules.minutes[High]} minutes if its {label[change.risk]} is High, \
{rules.minutes[Moderate]} if Moderate, and {rules.minutes[Low]} if Low.
       - {rules.sequencing}
    3. Add a work note to each that contains the code {rules.code}.
"""

VARIANTS = {
    f"{regime}-{risks}-{start}-{window}-{size}": Variant(
        "planning",
        {"size": count, "narrow": window == "narrow", "repair": start == "repair", "mixed": risks == "mixed"},
        {"regime": regime},
    )
    for regime, risks, start, window in product(
        REGIMES, ("uniform", "mixed"), ("new", "repair"), ("narrow", "wide")
    )
    for size, count in (("small", 3), ("large", 5))
}

WORKFLOW = Workflow("schedule-changes", VARIANTS, stage, perform, STEPS, (gaps.CODE,))
