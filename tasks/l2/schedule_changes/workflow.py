"""Set the times of a team's changes, inside a window. Every schedule that meets the rules passes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from itertools import product

from compbench.authoring import TODAY, Booking, Company, Desk, Dice, Scene, Variant, Window, Workflow, where
from compbench.domains.service_desk import LEVELS

from ... import gaps

_SHORTEST = {"High": 330, "Moderate": 180, "Low": 30}
RISKS = tuple(_SHORTEST)
REGIMES = ("basic", "gap", "impact")
_CLASHING = "Their planned times clash, and need putting right."
_UNPLANNED = "They have no planned times yet."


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
    minutes = {risk: dice.randrange(least, least + 150, 5) for risk, least in _SHORTEST.items()}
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
    dice, team = scene.dice, scene.pick(where("group"))

    def covering(values: Sequence[str]) -> list[str]:
        return dice.sample([*values, *dice.choices(values, k=size - len(values))], size)

    risks, impacts = covering(RISKS) if mixed else [dice.choice(RISKS)] * size, covering(LEVELS)
    lengths = [timedelta(minutes=scene.rules.minutes[risk]) for risk in risks]
    day = TODAY + timedelta(dice.randint(7, 90))
    opens = datetime.combine(day, time(dice.randrange(24), dice.choice((0, 30))))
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
    wish = _CLASHING if repair else _UNPLANNED
    return Brief(team.name, f"{opens:%Y-%m-%d %H:%M}", f"{closes:%Y-%m-%d %H:%M}", wish, scene.rules)


def perform(desk: Desk, brief: Brief) -> None:
    rules, window = brief.rules, Window(*map(datetime.fromisoformat, (brief.opens, brief.closes)))
    changes = desk.find(where("change", group=brief.team, state="Assess"), "risk", "impact")
    ranks = {each: LEVELS.index(each["impact"]) if rules.sequencing.by_impact else 0 for each in changes}
    bookings, start = [], window.opens
    for change in sorted(changes, key=ranks.__getitem__):
        end = start + timedelta(minutes=rules.minutes[change["risk"]])
        desk.conclude(f"{change} takes {rules.minutes[change['risk']]} minutes, from {start:%H:%M}.")
        bookings.append(Booking(change, start, end, ranks[change]))
        start = end
    desk.schedule(bookings, window, rules.sequencing.largest_gap)
    for booking in reversed(bookings):
        desk.annotate(booking.record, rules.code)


VARIANTS = {
    f"{regime}-{risks}-{start}-{window}-{size}": Variant(
        "planning",
        {"size": count, "narrow": window == "narrow", "repair": start == "repair", "mixed": risks == "mixed"},
        {"regime": regime},
    )
    for regime, risks in product(REGIMES, ("uniform", "mixed"))
    for start, window in product(("new", "repair"), ("narrow", "wide"))
    for size, count in (("small", 3), ("large", 5))
}
WORKFLOW = Workflow("schedule-changes", VARIANTS, stage, perform, gaps=(gaps.CODE,))
