"""Read a site's stock chart, and order the scarcest item up to a level that the chart gives."""

import math
import statistics
from dataclasses import dataclass

from compbench.authoring import Company, Condition, Desk, Dice, Op, Scene, Variant, Workflow, where
from compbench.domains.office import COST_CENTRE

from ... import gaps
from ...l1.order import ITEMS as CATALOG
from ..chart_thresholds import STATISTICS, Statistic, plant_report, skill_for

_STOCKED = {name: item for name, item in CATALOG.items() if name not in ("chair", "licence")}
ITEMS = {**_STOCKED, "standard-laptop": "Standard Laptop", "travel-laptop": "Travel Laptop"}
LEVEL_NAMES = ("max", "mean", "median", "mode")


@dataclass(frozen=True)
class Rules:
    level: Statistic
    cost_centre: str


def draw_rules(dice: Dice, company: Company, level: str | None = None) -> Rules:
    return Rules(STATISTICS[level or dice.choice(LEVEL_NAMES)], dice.code(COST_CENTRE))


@dataclass(frozen=True)
class Brief:
    site: str
    rules: Rules


def stage(scene: Scene, item: str) -> Brief:
    dice, site = scene.dice, scene.pick(where("location", region=scene.region))
    others = dice.sample([other for other in ITEMS.values() if other != item], dice.randint(3, 4))
    stock = where("hardware", state="In stock", location=site)
    devices = scene.find(stock)
    spares = scene.find(where("hardware", Condition("location", Op.IS_NOT, site.name), state="In stock"))
    counts = _draw_counts(dice, 1 + len(others))
    devices += dice.sample(spares, max(0, sum(counts) - len(devices)))
    dice.shuffle(devices)
    for name, count in zip([item, *others], counts, strict=True):
        (listed,) = scene.find(where("catalog_item", name=name), "model")
        for _ in range(count):
            scene.update(devices.pop(), model=listed["model"], location=site)
    for device in devices:
        scene.update(device, location=None)
    plant_report(scene, f"Stock by model: {site}", stock, "model", scene.pick(where("group"))["manager"])
    return Brief(site.name, scene.rules)


def _draw_counts(dice: Dice, size: int) -> list[int]:
    """The first is the only lowest, there is one mode, and the mean is not the median."""
    while True:
        least = dice.randint(1, 2)
        counts = [least, *(least + dice.randint(1, 8) for _ in range(size - 1))]
        levels = {math.ceil(STATISTICS[name].of(counts)) for name in LEVEL_NAMES}
        if len(statistics.multimode(counts)) == 1 and len(levels) >= 3:
            return counts


def perform(desk: Desk, brief: Brief) -> None:
    stock = {mark.label: mark.count for mark in desk.read_chart(f"Stock by model: {brief.site}")}
    scarcest = min(stock, key=stock.__getitem__)
    target = math.ceil(brief.rules.level.of(list(stock.values())))
    shortfall = target - stock[scarcest]
    desk.conclude(f"{scarcest} is the scarcest. The target level is {target}, so it is {shortfall} short.")
    (item,) = desk.find(where("catalog_item", model=scarcest))
    desk.order(item.name, shortfall, {}, location=brief.site, cost_centre=brief.rules.cost_centre)


VARIANTS = {
    f"{level}-{name}": Variant(skill_for(level), {"item": item}, {"level": level})
    for level in LEVEL_NAMES
    for name, item in ITEMS.items()
}
WORKFLOW = Workflow("restock", VARIANTS, stage, perform, gaps=(gaps.COST_CENTRE,))
